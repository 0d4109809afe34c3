"""A cross-validated grid as a heat map, on which a click sets the model."""

from __future__ import annotations

import time
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import ipywidgets as widgets
import numpy as np

from svm_widgets.traces.notation import number
from svm_widgets.tuning.grids import searched
from svm_widgets.variants import VARIANTS
from svm_widgets.viewdata.path import Ruler, cause
from svm_widgets.viewdata.search import MEASURES, SearchMap, measure_title, open_search
from svm_widgets.widgets.panels.background import (
    SECONDS_BETWEEN_DRAWS,
    BackgroundPanel,
    Errand,
    offer,
)
from svm_widgets.widgets.panels.point_chart import say, trace_out
from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.heat_map import HeatMap, squares
from svm_widgets.widgets.toolkit.inputs import set_class

if TYPE_CHECKING:
    from svm_widgets.session.experiment import Experiment
    from svm_widgets.tuning.searches import Search

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class SearchPanel(BackgroundPanel):
    """`measure` chooses what the cells show, and `cell` sets the model as a click does."""

    name = "search"
    title = "Search"
    mirrors = ("cell",)
    is_stopped = False

    def build(self) -> None:
        self.tiles = HeatMap(
            False,
            partial(theme.line, color=theme.INK, stroke_width=2, apply_clip=False),
            partial(theme.line, color=theme.MOVED, stroke_width=2.5, apply_clip=False),
            left=70,
        )
        self.best_outline, self.model_outline = self.tiles.front
        self.tiles.note.x_offset = -64
        self.tiles.on_click(lambda *cell: self.host.post(self.choose, *cell))
        self.measure = widgets.Dropdown(
            options=[(measure_title(name, "error"), name) for name in MEASURES],
            tooltip="What the cells show",
        )
        self.cell = widgets.Dropdown(tooltip="Set the model to a cell")
        self.best_button = widgets.Button(description="Use best", tooltip="Use the best cell")
        self.best_button.on_click(lambda _: self.host.post(self.use_best))
        self.stop_button = widgets.Button()
        self.stop_button.on_click(
            lambda _: self.host.post(self.resume if self.is_stopped else self.stop)
        )
        tools = widgets.VBox([self.measure, self.cell, self.best_button, self.stop_button])
        self.figures = [self.tiles.figure]
        self.widget = widgets.HBox([*self.figures, theme.styled(tools, "svmw-view-column")])
        self.widget.add_class("svmw-grid")
        self.redraw_on(self.measure, self.cell)
        self.search: Search | None = None
        """The `sw.Search` behind the map, once it has begun."""
        self.map: SearchMap | None = None
        self._asked: object = None

    def render(self) -> None:
        experiment = self.experiment
        names = searched(experiment.settings.model())
        # Which problem is traced plays no part.
        asked = self.all_but(*names, "classes")
        if asked != self._asked:
            if self.errand is not None:
                self.errand.cancel()
            self._asked, self.errand, self.search, self.map = asked, None, None, None
        errand = self.errand
        if names and not self.is_stopped and (errand is None or errand.is_cancelled):
            errand = self.begin(partial(_fill, experiment, self.search, errand))
        if errand is not None and not self.host.is_live:
            errand.wait()
        if errand is not None and errand.result is not None:
            self.search, self.map = errand.result
        self._draw_map()
        self._draw_tools()
        self.headline = self._summary() if names else "No parameter to vary; try a finite C"

    def _draw_map(self) -> None:
        found, measure = self.map, self.measure.value
        if found is None or self.search is None:
            self.tiles.clear()
            say(self.tiles.note, "")
            return
        self._axes = names = [self._axis(name, values) for name, values in found.axes.items()]
        self.tiles.name_axes(*names[0], *(names[1] if len(names) > 1 else ("", [""])))
        self.tiles.draw(found.shades(measure), partial(found.text, measure))
        trace_out(self.best_outline, squares([found.best] if found.best else []))
        place = self._place(found)
        nearest = None if place is None else (round(place[0]), round(place[1]))
        trace_out(self.model_outline, squares([nearest] if nearest else []))
        theme.put(self.model_outline, line_style="solid" if place == nearest else "dashed")
        title = measure_title(measure, found.yardstick.name)
        note = f"{title[0].upper()}{title[1:]}{' in %' * found.is_share(measure)}"
        note += f", {self.search.n_splits_} folds" + "; × no solution" * bool(found.failed.any())
        say(self.tiles.note, note)

    def _axis(self, param: str, values: list[float]) -> tuple[str, list[str]]:
        ruler = Ruler.of(param, self.notation)
        return self.notation.label(ruler.setting), _ticks([ruler.shown(value) for value in values])

    def _place(self, found: SearchMap) -> tuple[float, float] | None:
        values = {name: self.value_of(name) or 0.0 for name in found.axes}
        return found.place(values)

    def _title(self, cell: tuple[int, ...]) -> str:
        places = zip(self._axes, cell[::-1], strict=False)
        return ", ".join(f"{label.split()[-1]} = {ticks[at]}" for (label, ticks), at in places)

    def _draw_tools(self) -> None:
        found, errand = self.map, self.errand
        cells = [] if found is None else [(self._title(cell), cell) for cell in found.cells]
        place = None if found is None else self._place(found)
        with self.adjusting():
            offer(self.cell, [("go to a cell", ()), *cells])
            self.cell.value = next((cell for _, cell in cells if cell == place), ())
        self.best_button.disabled = found is None or found.best is None
        word, icon = ("Resume", "play") if self.is_stopped else ("Stop", "stop")
        theme.put(self.stop_button, description=word, icon=icon, tooltip=f"{word} the search")
        is_idle = not self.is_stopped and (errand is None or errand.is_done)
        set_class(self.stop_button, "svmw-blank", is_idle)

    def _summary(self) -> str:
        found = self.map
        if self.errand is not None and self.errand.error:
            return self.errand.error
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
        error = found.text("validation", *found.best) + "%" * found.is_share("validation")
        short = "; some fell short" * bool(self.search and self.search.warnings)
        return f"Best: {error} at {self._title(found.best)}{short}"

    def on_control(self, control: widgets.ValueWidget) -> None:
        if control is self.cell and self.cell.value:
            self.choose(*self.cell.value)
        else:
            super().on_control(control)

    def choose(self, row: int, column: int) -> None:
        """Give the model this cell's settings."""
        if self.map is not None and self.tiles.holds(row, column):
            self.host.update(**self.map.settings(row, column))

    def use_best(self) -> None:
        """Give the model the settings with the least validation error so far."""
        if self.map is not None and self.map.best is not None:
            self.choose(*self.map.best)

    def stop(self) -> None:
        """Keep the cells that are done, and search no more until `resume`."""
        self.is_stopped = True
        if self.errand is not None:
            self.errand.cancel()
        self.render_soon()

    def resume(self) -> None:
        self.is_stopped = False
        self.render_soon()


def _fill(
    experiment: Experiment, search: Search | None, earlier: Errand | None, errand: Errand
) -> Iterator[tuple[Search, SearchMap]]:
    """Go on with `search`, or begin one, and yield it now and then with its map."""
    if earlier is not None:
        earlier.wait()
    search = search or open_search(experiment)
    errand.interrupt, variant = search.stop, VARIANTS[experiment.settings.variant]
    yield search, SearchMap.of(search, variant)
    drawn_at = time.monotonic()
    for _ in search.fill():
        if errand.is_cancelled or time.monotonic() - drawn_at > SECONDS_BETWEEN_DRAWS:
            yield search, SearchMap.of(search, variant)
            drawn_at = time.monotonic()
    yield search, SearchMap.of(search, variant)


def _ticks(values: list[float]) -> list[str]:
    """Powers of two as whole numbers and fractions, or as powers if those would be long."""
    powers = np.log2(values)
    if (powers % 1).any():
        return list(map(number, values))
    lowest = 0 if powers.min() < -9 else -9  # An axis has fractions or negative powers, not both.

    def tick(power: int) -> str:
        if not lowest <= power <= 12:
            return "2" + str(power).translate(_RAISED)
        return str(2**power) if power >= 0 else f"1/{2**-power}"

    return [tick(int(power)) for power in powers]
