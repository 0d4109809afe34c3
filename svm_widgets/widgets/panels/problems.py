"""The two-class problems of a classifier as a grid, on which a click steps through one."""

from functools import partial

import ipywidgets as widgets
import numpy as np

from svm_widgets.session.class_problems import label_text
from svm_widgets.session.scene import Scene
from svm_widgets.variants import Variant
from svm_widgets.viewdata.outlines import NO_PATH
from svm_widgets.viewdata.problems import MEASURES, ClassGrid
from svm_widgets.widgets.panels.side import SideView
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import set_points
from svm_widgets.widgets.toolkit.heat_map import HeatMap, squares


class ProblemsPanel(SideView):
    """`measure` chooses what the cells count. The `classes` menu does as a click does."""

    name = "problems"
    title = "Class problems"
    grid: ClassGrid | None = None

    @classmethod
    def applies(cls, variant: Variant) -> bool:
        return variant.task == "classification"

    def build(self) -> None:
        self.tiles = HeatMap(True, theme.MOVED)
        self.surface = self.listen(self.tiles)
        self.surface.cursor = "pointer"
        self.measure = widgets.ToggleButtons(options=MEASURES)
        self.assemble(self.measure)

    def draw(self, scene: Scene) -> None:
        self.scene, trace, measure = scene, scene.frame.trace, self.measure.value
        if not self.is_new("grid", trace, measure):
            return
        self.grid = grid = ClassGrid.of(trace.model)
        columns, rows = (
            list(map(label_text, side)) for side in (grid.column_labels, grid.row_labels)
        )
        note = f"{measure.capitalize()} of each"
        self.tiles.name_cells(self.arrange(self.tiles), columns, rows, note=note, are_classes=True)
        self.surface.set_targets(NO_PATH)
        self.tiles.shade(grid.tables[measure] / max(np.nanmax(grid.tables[measure]), 1))
        self.tiles.write_cells(partial(grid.text, measure))
        set_points(self.tiles.frames[0], squares([grid.cell_of(trace.classes)]))
        count, scheme = len(grid.cells), "one-vs-one" if grid.is_pairwise else "one-vs-rest"
        self.headline = f"{count:,} {scheme} problems" if count > 1 else "Two classes, one problem"

    def on_background_click(self, x: float, y: float) -> None:
        self.choose(round(y), round(x))

    def choose(self, row: int, column: int) -> None:
        """Step through this cell's problem."""
        cells = {} if self.grid is None else self.grid.cells
        if len(cells) > 1 and (row, column) in cells:
            self.host.update(classes=cells[row, column])
