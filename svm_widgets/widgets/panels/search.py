"""A cross-validated grid as a heat map, on which a click sets the model."""

import time
from collections.abc import Iterator
from functools import partial

import ipywidgets as widgets

from svm_widgets.session.experiment import Experiment
from svm_widgets.tuning.grids import searched
from svm_widgets.tuning.searches import Search
from svm_widgets.variants import VARIANTS
from svm_widgets.viewdata.outlines import NO_PATH
from svm_widgets.viewdata.path import Ruler, cause
from svm_widgets.viewdata.search import MEASURES, SearchMap, grid_ticks, open_search
from svm_widgets.widgets.panels.background import SECONDS_BETWEEN_DRAWS, BackgroundPanel, ViewJob
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.chart import set_points
from svm_widgets.widgets.toolkit.heat_map import HeatMap, squares


class SearchPanel(BackgroundPanel):
    """`measure` chooses what the cells show, and `cell` sets the model as a click does."""

    name = "search"
    title = "Search"
    mirrors = ("cell",)
    is_stopped = False

    def build(self) -> None:
        self.tiles = HeatMap(False, theme.INK, theme.MOVED)
        self.best_outline, self.model_outline = self.tiles.frames
        self.surface = self.listen(self.tiles)
        self.surface.cursor = "pointer"
        options = [(title, name) for name, title in MEASURES.items()]
        self.measure = widgets.Dropdown(options=options, tooltip="What the cells show")
        self.cell = widgets.Dropdown(tooltip="Set the model to a cell")
        self.best_button = widgets.Button(description="Use best", tooltip="Use the best cell")
        self.best_button.on_click(lambda _: self.host.post(self.use_best))
        self.stop_button = widgets.Button()
        self.stop_button.on_click(
            lambda _: self.host.post(self.resume if self.is_stopped else self.stop)
        )
        self.assemble(self.measure, self.cell, self.best_button, self.stop_button)
        self.search: Search | None = None
        """The `sw.Search` behind the map, once it has begun."""
        self.map: SearchMap | None = None

    def render(self) -> None:
        experiment = self.experiment
        names = searched(experiment.settings.model())
        # Which problem is traced plays no part.
        key = self.all_but(*names, "classes")
        if self.work.turn_to(key):
            self.search, self.map = None, None
        if names and not self.is_stopped:
            self.work.ask(key, partial(_fill, experiment, self.search))
        job = self.job
        if job is not None and job.result is not None:
            self.search, self.map = job.result
        self.tuned = names if self.map is not None and self.map.best is not None else ()
        self._draw_map()
        self._draw_tools()
        self.headline = self._summary() if names else "No parameter to vary; try a finite C"

    def _draw_map(self) -> None:
        found, measure = self.map, self.measure.value
        size = self.arrange(self.tiles)
        if found is None or self.search is None:
            self.tiles.blank(size)
            return
        self._axes = [self._axis(name, values) for name, values in found.axes.items()]
        (across, columns), (up, rows) = [*self._axes, ("", [""])][:2]
        note = [(f"{found.title(measure)}, {self.search.n_splits_} folds", theme.MUTED)]
        note += [("× no solution", theme.MUTED)] if found.failed.any() else []
        self.tiles.name_cells(size, columns, rows, (across, up), note)
        self.surface.set_targets(NO_PATH)
        self.tiles.shade(found.shades(measure))
        self.tiles.write_cells(partial(found.text, measure))
        set_points(self.best_outline, squares([found.best] if found.best else []))
        place = self._place(found)
        nearest = None if place is None else (round(place[0]), round(place[1]))
        set_points(self.model_outline, squares([nearest] if nearest else []))
        theme.put(self.model_outline, line_style="solid" if place == nearest else "dashed")

    def _axis(self, param: str, values: list[float]) -> tuple[str, list[str]]:
        ruler = Ruler.of(param, self.notation)
        return self.notation.label(ruler.setting), grid_ticks(list(map(ruler.shown, values)))

    def _place(self, found: SearchMap) -> tuple[float, float] | None:
        values = {name: self.value_of(name) or 0.0 for name in found.axes}
        return found.place(values)

    def _title(self, cell: tuple[int, ...]) -> str:
        places = zip(self._axes, cell[::-1], strict=False)
        return ", ".join(f"{label.split()[-1]} = {ticks[at]}" for (label, ticks), at in places)

    def _draw_tools(self) -> None:
        found, job = self.map, self.job
        cells = [] if found is None else [(self._title(cell), cell) for cell in found.cells]
        place = None if found is None else self._place(found)
        self.offer(self.cell, [("go to a cell", ()), *cells])
        with self.adjusting():
            self.cell.value = next((cell for _, cell in cells if cell == place), ())
        self.show_control(self.cell, self.size[0] >= 380)
        self.best_button.disabled = found is None or found.best is None
        word = "Resume" if self.is_stopped else "Stop"
        theme.put(self.stop_button, description=word, tooltip=f"{word} the search")
        self.show_control(self.stop_button, self.is_stopped or not (job is None or job.is_done))

    def _summary(self) -> str:
        found = self.map
        if self.job is not None and self.job.error:
            return self.job.error
        if found is None or found.n_done < found.errors.size:
            done = "" if found is None else f": {found.n_done} of {found.errors.size} cells done"
            return ("Stopped" if self.is_stopped else "Searching") + done
        place = self._place(found)
        if reason := next((found.errors[cell] for cell in found.cells if cell == place), None):
            return f"In a fold, {cause(reason)}"
        if found.best is None:
            return (
                "No cell has a solution" if found.failed.all() else "With no labels, none is best"
            )
        error = found.text("validation", *found.best) + ("%" if found.measure.is_share else "")
        short = "; some fell short" if self.search and self.search.warnings else ""
        return f"Best in validation: {error} at {self._title(found.best)}{short}"

    def on_control(self, control: widgets.ValueWidget) -> None:
        if control is self.cell and self.cell.value:
            self.choose(*self.cell.value)
        else:
            super().on_control(control)

    def on_background_click(self, x: float, y: float) -> None:
        self.choose(round(y), round(x))

    def choose(self, row: int, column: int) -> None:
        """Give the model this cell's settings."""
        if self.map is not None and (row, column) in self.map.cells:
            self.host.update(**self.map.settings(row, column))

    def use_best(self) -> None:
        """Give the model the settings with the least validation error so far."""
        if self.map is not None and self.map.best is not None:
            self.choose(*self.map.best)

    def stop(self) -> None:
        """Keep the cells that are done, and search no more until `resume`."""
        self.is_stopped = True
        self.work.cancel()
        self.render_soon()

    def resume(self) -> None:
        self.is_stopped = False
        self.render_soon()


def _fill(
    experiment: Experiment, search: Search | None, job: ViewJob
) -> Iterator[tuple[Search, SearchMap]]:
    """Go on with `search`, or begin one, and yield it now and then with its map."""
    search = search or open_search(experiment)
    job.interrupt, variant = search.stop, VARIANTS[experiment.settings.variant]
    yield search, SearchMap.of(search, variant)
    drawn_at = time.monotonic()
    for _ in search.fill():
        if job.is_cancelled or time.monotonic() - drawn_at > SECONDS_BETWEEN_DRAWS:
            yield search, SearchMap.of(search, variant)
            drawn_at = time.monotonic()
    yield search, SearchMap.of(search, variant)
