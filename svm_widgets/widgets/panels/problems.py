"""The two-class problems of a classifier as a grid, on which a click steps through one."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
import numpy as np

from svm_widgets.session.class_problems import label_text, problem_title
from svm_widgets.viewdata.problems import MEASURES, ClassGrid
from svm_widgets.widgets.panels.point_chart import ControlledPanel, say, trace_out
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.heat_map import HeatMap, squares
from svm_widgets.widgets.toolkit.legend import shortened

if TYPE_CHECKING:
    from svm_widgets.session.scene import Scene
    from svm_widgets.variants import Variant

MOST_NUMBERED_COLUMNS = 12


class ProblemsPanel(ControlledPanel):
    """`measure` chooses what the cells count. The `classes` menu does as a click does."""

    name = "problems"
    title = "Class problems"

    def build(self) -> None:
        outline = partial(theme.line, color=theme.MOVED, stroke_width=2.5, apply_clip=False)
        self.tiles = HeatMap(True, outline, left=92, top=30)
        self.tiles.note.x_offset = -86
        self.tiles.on_click(self.choose)
        self.measure = widgets.ToggleButtons(options=MEASURES)
        tools = theme.styled(widgets.HBox([self.measure]), "svmw-view-tools", "svmw-in-corner")
        self.figures = [self.tiles.figure]
        self.widget = theme.styled(widgets.VBox([*self.figures, tools]), "svmw-view-stack")
        self.redraw_on(self.measure)
        self.grid: ClassGrid | None = None
        self._drawn: tuple[Any, str] = (None, "")

    @classmethod
    def applies(cls, variant: Variant) -> bool:
        return variant.task == "classification"

    def draw(self, scene: Scene) -> None:
        self.scene, trace, measure = scene, scene.frame.trace, self.measure.value
        if self._drawn[0] is trace and self._drawn[1] == measure:
            return
        self._drawn = (trace, measure)
        self.grid = grid = ClassGrid.of(trace.model)
        table, width = grid.tables[measure], len(grid.column_labels)
        self.tiles.name_axes(
            f"{measure} of each problem",
            [shortened(label_text(label), 50 // min(width, 13)) for label in grid.column_labels],
            "",
            [shortened(label_text(label), 11) for label in grid.row_labels],
        )
        self.tiles.draw(
            table / max(np.nanmax(table), 1),
            partial(grid.text, measure) if width <= MOST_NUMBERED_COLUMNS else None,
            size=14 if len(table) <= 6 else 12,
        )
        trace_out(self.tiles.front[0], squares([grid.cell_of(trace.classes)]))
        count, scheme = len(grid.cells), "one-vs-one" if grid.is_pairwise else "one-vs-rest"
        note = f"{count:,} {scheme} problems" if count > 1 else "Two classes make one problem"
        say(self.tiles.note, note)
        self.headline = f"Stepping through {problem_title(trace.classes)}"

    def choose(self, row: int, column: int) -> None:
        """Step through this cell's problem."""
        cells = {} if self.grid is None else self.grid.cells
        if len(cells) > 1 and (row, column) in cells:
            self.host.post(lambda: self.host.update(classes=cells[row, column]))
