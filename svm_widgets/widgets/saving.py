"""Pictures of an explorer that outlive the kernel: files and Matplotlib figures."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from math import inf
from pathlib import Path
from typing import Any

from svm_widgets.errors import checked_number
from svm_widgets.export import Picture, Sheet, files, layout
from svm_widgets.export.sheet import Size
from svm_widgets.session.scene import Setup
from svm_widgets.traces.notation import number
from svm_widgets.variants import VARIANTS
from svm_widgets.viewdata import titles
from svm_widgets.widgets.dashboard import Dashboard
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.panels.data import DataPanel
from svm_widgets.widgets.slider_grid import nearest, slider_grid
from svm_widgets.widgets.studio import Studio

DATA_WEIGHT = 1.6
CAPTION_LINES = 3
MOST_LETTERS = 2000
# A page's pictures are drawn small enough to read on a phone, and a wide window scales them up.
WEB_WIDTH, WEB_HEIGHT = 320, 430


@dataclass(frozen=True)
class Request:
    """The options of `save`. `title` and `caption` are True for our own words."""

    steps: Iterable[int] | None
    speed: float
    title: str | bool | None
    size: Any
    caption: str | bool | None
    sliders: Any

    def __post_init__(self) -> None:
        checked_number("speed", self.speed, lambda rate: 0 < rate < inf, "frames a second, above 0")
        for name in ("title", "caption"):
            if not isinstance(given := getattr(self, name), str | bool | None):
                raise ValueError(f"{name}={given!r} is not text; give a string, or False for none.")
            if isinstance(given, str) and len(given) > MOST_LETTERS:
                raise ValueError(f"A {name} has up to {MOST_LETTERS:,} letters; shorten this one.")

    def words(self, setups: list[Setup], is_stepping: bool, title: str | None = None) -> Sheet:
        """A sheet that has no pictures yet, with our own words where the user has given none."""
        ours = titles.title(setups, is_stepping) if title is None else title
        title = ours if self.title in (True, None) else str(self.title or "")
        ours = titles.caption(setups, is_stepping)
        caption = ours if self.caption in (True, None) else str(self.caption or "")
        inches = layout.SLIDE if self.size is None else files.checked_inches(self.size)
        return Sheet((), title, caption, inches=inches)


class Saver:
    """Saves the views on screen in one of the forms."""

    def __init__(self, dashboard: Dashboard, path: Any, request: Request) -> None:
        self.path, self.request = files.checked_path(path), request
        self.studio, self.session = _studio_with_fit(dashboard, "save"), dashboard.session
        if not self.studio.columns:
            raise ValueError("There is nothing to save. Show a view, such as 'data', first.")

    def save(self) -> Path:
        kind, has_sliders = self.path.suffix.lower()[1:], self.request.sliders is not None
        if has_sliders and kind != "html":
            raise ValueError(f"Only a page has sliders; save it as {self.path.stem}.html.")
        if has_sliders and self.request.steps is not None:
            raise ValueError("A page has sliders or plays steps, not both; give one of the two.")
        page = self._sliders if has_sliders else self._player
        with self.studio.open():
            content = {"gif": self._gif, "html": page}.get(kind, partial(self._picture, kind))()
        files.write(self.path, content)
        return self.path

    # Each form imports Matplotlib, which an explorer that saves nothing should not wait for.

    def _picture(self, kind: str) -> bytes:
        from svm_widgets.export.page import encoded

        setups = self.studio.setups()
        words = self.request.words(setups, self.session.is_stepping)
        return encoded(self._sheet(setups, words, layout.share_out(words, self._claims())), kind)

    def _gif(self) -> bytes:
        from svm_widgets.export.gif import gif

        def sheet(step: int, sizes: list[list[Size]] | None = None) -> Sheet:
            setups = self.studio.setups(step)
            words = self.request.words(setups, is_stepping=True)
            if words.caption and words.caption != self.request.caption:
                words = replace(words, caption_lines=CAPTION_LINES)
            return self._sheet(setups, words, sizes or layout.share_out(words, self._claims()))

        steps = files.steps_to_show(self.request.steps, self.session.last_step)
        last = sheet(max(steps))
        sizes = [[picture.size for picture in column] for column in last.columns]
        sheets = (sheet(step, sizes) for step in files.with_progress(steps))
        return gif(sheets, last, self.request.speed)

    def _player(self) -> bytes:
        from svm_widgets.export.web import Dial, web_page

        steps = files.steps_to_show(self.request.steps, self.session.last_step)
        names = [f"step {step:,} of {self.session.last_step:,}" for step in steps]
        states = (self.studio.setups(step) for step in files.with_progress(steps))
        dial = Dial("Step of the solve", names, len(steps) - 1)
        return web_page(self._web_sheets(states, True), [dial], self.request.speed)

    def _sliders(self) -> bytes:
        from svm_widgets.export.web import Dial, web_page

        session, notation = self.session, self.studio.setups()[0].notation
        grid = slider_grid(session, self.request.sliders)
        dials = [
            Dial(
                label := notation.label(name),
                [f"{label} = {number(value)}" for value in values],
                nearest(values, session.value_in_use(name)),
            )
            for name, values in grid.items()
        ]
        cells = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
        states = (self.studio.refitted(**cell) for cell in files.with_progress(cells))
        hidden = {*grid, *(["C", "lam"] if grid.keys() & {"C", "lam"} else [])}
        return web_page(self._web_sheets(states, False, hidden), dials)

    def _web_sheets(
        self, states: Iterable[list[Setup]], is_stepping: bool, hidden: Iterable[str] = ()
    ) -> Iterator[Sheet]:
        """The page sets the title and the caption itself, so the pictures have all the room."""
        claims, names = self._claims(), [name for name in titles.IN_TITLE if name not in hidden]
        width = WEB_WIDTH * max(0.9 * sum(column[0].across for column in claims), 1.6)
        inches = (width / layout.PIXELS_PER_INCH, WEB_HEIGHT / layout.PIXELS_PER_INCH)
        if self.request.size is not None:
            inches = files.checked_inches(self.request.size)
        sizes = layout.share_out(Sheet((), inches=inches), claims)
        for setups in states:
            words = self.request.words(setups, is_stepping, titles.title(setups, names=names))
            yield self._sheet(setups, words, sizes, tips=True)

    def _claims(self) -> list[list[layout.Claim]]:
        setups = self.studio.setups()

        def claim(panel: View) -> layout.Claim:
            has_heading = bool(self.studio.heading(panel, setups)[0])
            if not isinstance(panel, DataPanel):
                return layout.Claim(1, 1, layout.SMALLEST_VIEW, has_heading)
            across = DATA_WEIGHT if len(setups) == 1 else 1
            return layout.Claim(across, DATA_WEIGHT, layout.SMALLEST_DATA, has_heading)

        return [list(map(claim, column)) for column in self.studio.columns]

    def _sheet(
        self, setups: list[Setup], words: Sheet, sizes: list[list[Size]], tips: bool = False
    ) -> Sheet:
        columns = [
            [self.studio.draw(p, setups, size, tips) for p, size in zip(*pair, strict=True)]
            for pair in zip(self.studio.columns, sizes, strict=True)
        ]
        return replace(words, columns=columns)


def plot(dashboard: Dashboard, view: Any, ax: Any) -> Any:
    """Draw each model's `view` into Matplotlib's axes."""
    from svm_widgets.export import subplots

    studio = _studio_with_fit(dashboard, "plot")

    def painter(model: int, size: Size) -> Picture:
        picture = studio.draw(panels[model], setups, size)
        title = titles.title(setups, dashboard.session.is_stepping)
        if len(panels) > 1:
            title = titles.model_heading(setups, model, is_whole=True)
        headline = panels[model].headline or titles.scores(setups[model])
        return replace(picture, title=title, headline=headline)

    with studio.open():
        setups = studio.setups()
        panels = [dashboard.panel(view)]
        if not panels[0].is_shared:
            panels = [dashboard.panel(view, model) for model in range(len(setups))]
        for panel, settings in zip(panels, dashboard.session.settings, strict=False):
            if not panel.applies(variant := VARIANTS[settings.variant]):
                raise ValueError(f"{variant.title} has no view {panel.name!r}; choose another.")
        return subplots.plot([partial(painter, model) for model in range(len(panels))], ax)


def _studio_with_fit(dashboard: Dashboard, verb: str) -> Studio:
    if (studio := Studio(dashboard)).error is not None:
        raise ValueError(f"There is no fit to {verb}. {studio.error}")
    return studio
