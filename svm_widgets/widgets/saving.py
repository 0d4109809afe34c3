"""Pictures of an explorer that outlive the kernel: files, figures, and the notebook's still."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from math import inf
from pathlib import Path
from typing import Any

from svm_widgets.errors import checked_number
from svm_widgets.export import Picture, Sheet, files, layout
from svm_widgets.export.sheet import Size
from svm_widgets.session.scene import Scene, Setup
from svm_widgets.traces.notation import number
from svm_widgets.variants import VARIANTS
from svm_widgets.viewdata import status
from svm_widgets.widgets.controller import Controller
from svm_widgets.widgets.dashboard import Dashboard
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.panels.data import DataPanel
from svm_widgets.widgets.slider_grid import nearest, slider_grid
from svm_widgets.widgets.studio import (
    IN_TITLE,
    Studio,
    model_heading,
    settings_title,
    shared_settings,
)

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

    def words(self, title: str, caption: str) -> Sheet:
        """A sheet that has no pictures yet. These words stand where the user has given none."""
        title, caption = (
            ours if given in (True, None) else str(given or "")
            for given, ours in ((self.title, title), (self.caption, caption))
        )
        inches = layout.SLIDE if self.size is None else files.checked_inches(self.size)
        return Sheet((), title, caption, inches=inches)


class Saver:
    """Saves the views on screen in one of the forms."""

    def __init__(self, dashboard: Dashboard, path: Any, request: Request) -> None:
        self.studio, self.session = Studio(dashboard), dashboard.session
        self.path, self.request = files.checked_path(path), request
        _require_fit(dashboard, "save")
        self.columns = _columns(dashboard)
        if not self.columns:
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

        setups, is_stepping = self.studio.setups(), self.session.is_stepping
        words = self.request.words(_title(setups, is_stepping), _caption(setups, is_stepping))
        return encoded(self._sheet(setups, words, layout.share_out(words, self._claims())), kind)

    def _gif(self) -> bytes:
        from svm_widgets.export.gif import gif

        def sheet(step: int, sizes: list[list[Size]] | None = None) -> Sheet:
            setups = self.studio.setups(step)
            words = self.request.words(_title(setups, True), _caption(setups, True))
            if words.caption and words.caption != self.request.caption:
                words = replace(words, caption_lines=CAPTION_LINES)
            return self._sheet(setups, words, sizes or layout.share_out(words, self._claims()))

        steps = files.steps_to_show(self.request.steps, self.session.last_step)
        last = sheet(max(steps))
        sizes = [[picture.size for picture in column] for column in last.columns]
        sheets = (sheet(step, sizes) for step in files.with_progress(steps, self.path))
        return gif(sheets, last, self.request.speed)

    def _player(self) -> bytes:
        from svm_widgets.export.web import Dial, web_page

        steps = files.steps_to_show(self.request.steps, self.session.last_step)
        names = [f"step {step:,} of {self.session.last_step:,}" for step in steps]
        states = (self.studio.setups(step) for step in files.with_progress(steps, self.path))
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
        states = (self.studio.refitted(**cell) for cell in files.with_progress(cells, self.path))
        hidden = {*grid, *(["C", "lam"] if grid.keys() & {"C", "lam"} else [])}
        return web_page(self._web_sheets(states, False, hidden), dials)

    def _web_sheets(
        self, states: Iterable[list[Setup]], is_stepping: bool, hidden: Iterable[str] = ()
    ) -> Iterator[Sheet]:
        """The page sets the title and the caption itself, so the pictures have all the room."""
        claims, names = self._claims(), [name for name in IN_TITLE if name not in hidden]
        width = WEB_WIDTH * max(0.9 * sum(column[0].across for column in claims), 1.6)
        inches = (width / layout.PIXELS_PER_INCH, WEB_HEIGHT / layout.PIXELS_PER_INCH)
        if self.request.size is not None:
            inches = files.checked_inches(self.request.size)
        sizes = layout.share_out(Sheet((), inches=inches), claims)
        for setups in states:
            words = self.request.words(_title(setups, names=names), _caption(setups, is_stepping))
            yield self._sheet(setups, words, sizes, tips=True)

    def _claims(self) -> list[list[layout.Claim]]:
        setups = self.studio.setups()

        def claim(panel: View) -> layout.Claim:
            has_heading = bool(self.studio.heading(panel, setups)[0])
            if not isinstance(panel, DataPanel):
                return layout.Claim(1, 1, layout.SMALLEST_VIEW, has_heading)
            across = DATA_WEIGHT if len(setups) == 1 else 1
            return layout.Claim(across, DATA_WEIGHT, layout.SMALLEST_DATA, has_heading)

        return [list(map(claim, column)) for column in self.columns]

    def _sheet(
        self, setups: list[Setup], words: Sheet, sizes: list[list[Size]], tips: bool = False
    ) -> Sheet:
        columns = [
            [self.studio.draw(p, setups, size, tips) for p, size in zip(*pair, strict=True)]
            for pair in zip(self.columns, sizes, strict=True)
        ]
        return replace(words, columns=columns)


def plot(dashboard: Dashboard, view: Any, ax: Any) -> Any:
    """Draw each model's `view` into Matplotlib's axes."""
    from svm_widgets.export import subplots

    _require_fit(dashboard, "plot")
    studio = Studio(dashboard)

    def painter(model: int, size: Size) -> Picture:
        panel, setup = panels[model], setups[model]
        picture = studio.draw(panel, setups, size)
        title = _title(setups, dashboard.session.is_stepping)
        if len(panels) > 1:
            title = model_heading(setups, model, is_whole=True)[0]
        scores = status.summary(setup) if isinstance(setup, Scene) else ""
        return replace(picture, title=title, headline=panel.headline or scores)

    with studio.open():
        setups = studio.setups()
        panels = [dashboard.panel(view)]
        if not panels[0].is_shared:
            panels = [dashboard.panel(view, model) for model in range(len(setups))]
        for panel, settings in zip(panels, dashboard.session.settings, strict=False):
            if not panel.applies(variant := VARIANTS[settings.variant]):
                raise ValueError(f"{variant.title} has no view {panel.name!r}; choose another.")
        return subplots.plot([partial(painter, model) for model in range(len(panels))], ax)


class Keeper:
    """Knows what the notebook's still shows, also after the dashboard has been freed."""

    def __init__(self, controller: Controller) -> None:
        self.controller = controller
        self._last: Sheet | str = ""

    def latest(self, dashboard: Dashboard | None, may_follow: bool) -> Sheet | str:
        """The screen as it is. Unless another still `may_follow`, it waits for all work to end."""
        with self.controller.dispatcher.lock:
            if dashboard is not None:
                if not may_follow:
                    self.controller.settled()
                    for panel in (panel for shown in dashboard.panels() for panel in shown):
                        panel.wait()
                self._last = _error(dashboard) or _screen(dashboard)
            return self._last


def _screen(dashboard: Dashboard) -> Sheet | str:
    studio, is_stepping = Studio(dashboard), dashboard.session.is_stepping
    setups = studio.setups()
    title, caption = _title(setups, is_stepping), _caption(setups, is_stepping)
    columns = [[studio.picture(panel, setups) for panel in each] for each in _columns(dashboard)]
    return Sheet(columns, title, caption) if columns else f"{title}. {caption}"


def _columns(dashboard: Dashboard) -> list[list[View]]:
    return [list(column) for column in dashboard.columns_to_keep() if column]


def _error(dashboard: Dashboard) -> str | None:
    """Why there is no fit at all."""
    errors = [experiment.error for experiment in dashboard.session.experiments]
    return errors[0] if all(errors) else None


def _require_fit(dashboard: Dashboard, verb: str) -> None:
    if (error := _error(dashboard)) is not None:
        raise ValueError(f"There is no fit to {verb}. {error}")


def _title(
    setups: Sequence[Setup], is_stepping: bool = False, names: Sequence[str] = IN_TITLE
) -> str:
    """The settings that the models share, and the step of a solve that is being followed."""
    models = [setup.experiment.settings for setup in setups]
    shared = [name for name in shared_settings(setups) if name in names]
    shared += [] if any(each.fit_intercept for each in models) else ["fit_intercept"]
    title = settings_title(setups, 0, shared)
    title = title if len(setups) == 1 else title.partition(", ")[2]
    if not is_stepping:
        return title
    step = max(setup.frame.step for setup in setups if isinstance(setup, Scene))
    last = max(setup.experiment.last_step for setup in setups)
    return " · ".join(filter(None, [title, f"step {step:,} of {last:,}"]))


def _caption(setups: Sequence[Setup], is_stepping: bool) -> str:
    """One model's sentence and scores. Compared models have theirs in their headings."""
    setup, *others = setups
    if others or not isinstance(setup, Scene):
        return " ".join(filter(None, (each.experiment.error for each in setups)))
    sentence = status.sentence(setup, at_rest=not is_stepping)
    return f"{sentence}\n{' · '.join(status.figures(setup))}"
