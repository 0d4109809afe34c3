"""One or more models on shared points, and the step of their solves that is on screen."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any, cast

import numpy as np

from svm_widgets.datasets import SAMPLE_OPTIONS
from svm_widgets.errors import Unsolvable
from svm_widgets.session.class_problems import require_problem
from svm_widgets.session.display import Display
from svm_widgets.session.experiment import Experiment
from svm_widgets.session.fitter import Fitter
from svm_widgets.session.history import History, Revision
from svm_widgets.session.plane import Plane
from svm_widgets.session.preparation import prepare
from svm_widgets.session.projection import AUTO, COMPONENTS, checked_axes, resolved
from svm_widgets.session.race import RaceClock, is_race
from svm_widgets.session.scene import Scene, Setup
from svm_widgets.session.settings import SETTING_NAMES, Settings
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.steps import PHASES
from svm_widgets.variants import DEFAULT_VARIANTS, VARIANTS
from svm_widgets.variants.spacing import Sizes

DISPLAY_NAMES = tuple(field.name for field in fields(Display))


class Session:
    """The whole state of an explorer, with no widget in it.

    Change `history` or the settings, and then call `refit`, the only method that starts a solve.
    """

    def __init__(self, start: Revision, settings: Sequence[Settings]) -> None:
        self.history = History(start)
        self.settings = list(settings)
        self.display = Display()
        self.fitter = Fitter()
        self.remark: str | None = None
        """An answer to the last action, shown in place of the caption until the next."""
        self.is_stepping = False
        """Whether the user is following the solver, rather than looking at the fitted model."""
        self._sizes: tuple[object, Sizes] = (None, Sizes())
        self._last_variants: dict[str, list[str]] = {}
        self._clock: RaceClock | None = None
        self._position: tuple[int, str | None] = (0, None)

    @property
    def experiments(self) -> list[Experiment]:
        """Each model's solve, or a placeholder while that runs in the background."""
        return self.fitter.experiments

    @property
    def is_fitted(self) -> bool:
        """Whether `experiments` is the outcome of the present points and settings."""
        return self.fitter.has_answer

    def refit(self) -> None:
        """Solve again if the points or the settings have changed, and then show the last step."""
        self._follow_data()
        current = self.history.current
        if self.fitter.fit(current.dataset, current.test, self.settings):
            self.seek_end()
        if self.display.check:
            self.fitter.check()

    def encode_anew(self) -> None:
        """Fit a Pipeline's first steps on the training rows alone, and remake the points."""
        current, first = self.history.current, self.settings[0]
        if current.dataset.encoding is not None:
            data = prepare(current.dataset, current.test, first.split, first.standardise, first.own)
            with suppress(Unsolvable):  # The experiment meets this too, and says why.
                if data.encoded != (current.dataset, current.test):
                    self.history.amend(*data.encoded)
                    self._forget_unsuited()

    def _forget_unsuited(self) -> None:
        """Drop the display settings that are for other features than the points now have."""
        unsuited = self.display.unsuited(self.history.dataset)
        self.display = replace(self.display, **dict.fromkeys(unsuited, cast(Any, None)))
        try:
            checked_axes(self.history.dataset, self.display.axes)
        except ValueError:
            self.display = replace(self.display, axes=AUTO)

    def collect(self, seconds: float | None = 0) -> None:
        """Take a solve that ends within `seconds` from the background; None waits for it."""
        if (self.fitter.is_pending or seconds == 0) and self.fitter.collect(seconds):
            self.seek_end()

    @property
    def plane(self) -> Plane:
        """The window of the data view. Where the model rescales, so do the components."""
        current = self.history.current
        axes = resolved(current.dataset, self.display.axes)
        is_scaled = axes == COMPONENTS and any(each.preprocesses for each in self.settings)
        return current.plane(axes, is_scaled)

    @property
    def sizes(self) -> Sizes:
        """The scales of the data as the SVM sees it. With no points they stay as they were."""
        first = self.experiments[0]
        if first.data is not self._sizes[0]:
            self._sizes = (first.data, first.sizes or self._sizes[1])
        return self._sizes[1]

    def value_of(self, name: str) -> Any:
        """A setting of the display, of a named data set's sample, or of the first model."""
        if name in SAMPLE_OPTIONS:
            return getattr(self.history.current.source.dataset.sample, name, None)
        return getattr(self.display if name in DISPLAY_NAMES else self.settings[0], name)

    def value_in_use(self, name: str) -> Any:
        """A setting as the first model that has it uses it: `gamma="scale"` is then a number."""
        if name not in SETTING_NAMES:
            return self.value_of(name)
        return next(e for e in self.experiments if e.settings.applies(name)).value_of(name)

    def change(self, model: int | None = None, /, **changes: Any) -> None:
        """Change the display, and one `model` or all. If any value is bad, none is taken.

        A variant for another task brings other points.
        """
        shown = {name: changes.pop(name) for name in DISPLAY_NAMES if name in changes}
        if "axes" in shown:
            shown["axes"] = checked_axes(self.history.dataset, shown["axes"])
        for name, message in replace(self.display, **shown).unsuited(self.history.dataset).items():
            if name in shown:
                raise ValueError(message)
        if changes:
            changed = self.checked(**changes)
            self._note_variants()
            pairs = enumerate(zip(self.settings, changed, strict=True))
            self.settings = [new if model in (None, at) else old for at, (old, new) in pairs]
            self.history.suit(VARIANTS[changed[0].variant])
        self.display = replace(self.display, **shown)
        if not self.display.slow_motion:
            self._position = (self._position[0], None)

    def checked(self, **changes: Any) -> list[Settings]:
        """Each model's settings after these changes, or ValueError if they do not suit the data."""
        changed = [settings.changed(**changes) for settings in self.settings]
        if "classes" in changes:
            require_problem(self.history.dataset, changed[0].multiclass, changed[0].classes)
        if changes.get("split") and self.history.current.test is not None:
            raise ValueError("test= and split= both say what to hold out; give one of them.")
        return changed

    def _follow_data(self) -> None:
        """After the points have turned to another task, take the variants last used for it.

        A choice of axes or of classes that the points no longer have is forgotten.
        """
        dataset = self.history.dataset
        self._forget_unsuited()
        try:
            require_problem(dataset, self.settings[0].multiclass, self.settings[0].classes)
        except ValueError:
            self.settings = [settings.changed(classes=None) for settings in self.settings]
        if self.history.current.test is not None and any(each.split for each in self.settings):
            self.settings = [settings.changed(split=0.0) for settings in self.settings]
        task = dataset.task
        if VARIANTS[self.settings[0].variant].task != task:
            self._note_variants()
            names = self._last_variants.get(task, [DEFAULT_VARIANTS[task]] * len(self.settings))
            pairs = zip(self.settings, names, strict=True)
            self.settings = [settings.changed(variant=name) for settings, name in pairs]
        loaded = self.history.current.source.dataset
        self.settings = [settings.for_data(loaded) for settings in self.settings]
        self.encode_anew()

    @property
    def rows(self) -> np.ndarray:
        """The data's row for each point that the views number."""
        return self.experiments[0].rows

    @property
    def last_step(self) -> int:
        if (clock := self.clock) is not None:
            return len(clock.work) - 1
        return max(experiment.last_step for experiment in self.experiments)

    @property
    def clock(self) -> RaceClock | None:
        """Where solvers race, the session's steps are this clock's ticks."""
        traces = [experiment.trace for experiment in self.experiments]
        if not is_race([experiment.settings for experiment in self.experiments]):
            self._clock = None
        elif self._clock is None or self._clock.traces != traces:
            self._clock = RaceClock(traces)
        return self._clock

    def frame(self, experiment: Experiment) -> Frame | None:
        """The frame of one model that is on screen."""
        step, clock = self.position[0], self.clock
        return experiment.frame(
            clock.step(experiment.trace, step) if clock and experiment.trace else step
        )

    @property
    def position(self) -> tuple[int, str | None]:
        """The step on screen, and in slow motion the phase within it."""
        last = self.last_step
        return min(self._position[0], last), self._position[1]

    @property
    def at_end(self) -> bool:
        step, phase = self.position
        return step == self.last_step and phase in (None, PHASES[-1])

    def seek(self, step: int) -> None:
        self.move_to(min(max(step, 0), self.last_step))

    def seek_end(self) -> None:
        self.move_to(self.last_step)
        self.is_stepping = False

    def advance(self, count: int) -> None:
        """Move by `count` steps, or in slow motion by `count` phases; backwards if negative."""
        step, phase = self.position
        if not self.display.slow_motion:
            self.seek(step + count)
            return
        direction = 1 if count > 0 else -1
        for _ in range(abs(count)):
            phases = self._phases(step)
            index = (phases.index(phase) if phase else len(phases) - 1) + direction
            if 0 <= index < len(phases):
                phase = phases[index]
            elif 0 <= step + direction <= self.last_step:
                step += direction
                phase = self._phases(step)[0 if direction > 0 else -1]
            else:
                break
        self.move_to(step, phase)

    def move_by_hand(self, rows: list[int]) -> bool:
        """Take this step in the first model. If it cannot be taken, `remark` says why."""
        first, *others = self.experiments
        scene = self.scene(first)
        step = scene.current.step if isinstance(scene, Scene) else 0
        try:
            self.fitter.experiments = [first.by_hand(step, rows), *others]
        except Unsolvable as obstacle:
            self.remark = str(obstacle)
            return False
        self.move_to(self.position_of(step + 1))
        return True

    def position_of(self, step: int) -> int:
        """Where the transport stands when the first model has taken this step."""
        clock, trace = self.clock, self.experiments[0].trace
        return clock.tick(trace, step) if clock and trace else step

    def scene(self, experiment: Experiment, fleeting: bool = False) -> Setup:
        """What there is to draw of one model: a `Scene`, unless it has no fit."""
        step, phase = self.position
        if (frame := self.frame(experiment)) is None:
            return Setup(experiment, self.plane, self.display)
        checked = experiment.check if self.display.check and experiment.is_checked else None
        return Scene(
            experiment,
            self.plane,
            self.display,
            frame,
            phase if phase and frame.step == step and frame.plan is not None else None,
            None if checked is None else checked.frame(checked.last_step),
            fleeting,
        )

    def _phases(self, step: int) -> Sequence[str | None]:
        """Only an SMO step has phases, and not in a race."""
        if self.clock:
            return [None]
        frames = [e.frame(step) for e in self.experiments if step <= e.last_step]
        return PHASES if any(f is not None and f.plan is not None for f in frames) else [None]

    def move_to(self, step: int, phase: str | None = None) -> None:
        self._position = (step, phase)
        self.remark, self.is_stepping = None, True

    def _note_variants(self) -> None:
        names = [settings.variant for settings in self.settings]
        self._last_variants[VARIANTS[names[0]].task] = names
