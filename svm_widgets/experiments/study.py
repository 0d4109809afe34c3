"""One or more models on shared points, and the step of their solves that is on screen."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from svm_widgets.datasets import Dataset
from svm_widgets.errors import Unsolvable
from svm_widgets.experiments.experiment import Experiment
from svm_widgets.experiments.history import History
from svm_widgets.experiments.notation import Notation
from svm_widgets.experiments.scene import PHASES, Scene
from svm_widgets.experiments.settings import Settings
from svm_widgets.variants import VARIANTS


class Study:
    """The whole state of an explorer, with no widget in it.

    Change `history` or the settings freely: `experiments` solves again when it is next read,
    and then the position moves to the end of the new solve.
    """

    def __init__(
        self, dataset: Dataset, settings: Sequence[Settings], test: Dataset | None = None
    ) -> None:
        self.history = History(dataset, test)
        self.settings = list(settings)
        self.remark: str | None = None
        """An answer to the last action, shown in place of the caption until the next."""
        self._experiments: list[Experiment] = []
        self._last_variants: dict[str, list[str]] = {}
        self._position: tuple[int, str | None] = (0, None)

    @property
    def experiments(self) -> list[Experiment]:
        dataset = self.history.dataset
        solved = [(experiment.dataset, experiment.settings) for experiment in self._experiments]
        if solved != [(dataset, settings) for settings in self.settings]:
            self._experiments = [
                Experiment.run(dataset, settings, self.history.current.test)
                for settings in self.settings
            ]
            self.move_to(max(experiment.last_step for experiment in self._experiments))
        return self._experiments

    def change(self, **changes: Any) -> None:
        """Change these settings in every model. A variant for another task brings other points."""
        changed = [settings.changed(**changes) for settings in self.settings]
        self._note_variants()
        self.settings = changed
        self.history.suit(VARIANTS[changed[0].variant])

    def follow_data(self) -> None:
        """After the points have turned to another task, take the variants last used for it."""
        task = self.history.dataset.task
        if VARIANTS[self.settings[0].variant].task != task:
            self._note_variants()
            names = self._last_variants.get(task, [default_variant(task)] * len(self.settings))
            pairs = zip(self.settings, names, strict=True)
            self.settings = [settings.changed(variant=name) for settings, name in pairs]

    @property
    def rows(self) -> np.ndarray:
        """The data's row for each point that the views number."""
        trace = self.experiments[0].trace
        return np.arange(len(self.history.dataset.X)) if trace is None else trace.rows

    @property
    def last_step(self) -> int:
        return max(experiment.last_step for experiment in self.experiments)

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

    def advance(self, count: int, slow_motion: bool = False) -> None:
        """Move by `count` steps, or in slow motion by `count` phases; backwards if negative."""
        step, phase = self.position
        if not slow_motion:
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
        step, phase = self.position
        step -= phase not in (None, PHASES[-1])
        try:
            self._experiments[0] = self.experiments[0].by_hand(step, rows)
        except Unsolvable as obstacle:
            self.remark = str(obstacle)
            return False
        self.move_to(step + 1)
        return True

    def scene(
        self, experiment: Experiment, notation: Notation, check: bool, fleeting: bool = False
    ) -> Scene | None:
        step, phase = self.position
        if (frame := experiment.frame(step)) is None:
            return None
        return Scene(
            frame,
            notation,
            experiment.dataset,
            phase if phase and frame.step == step and frame.plan is not None else None,
            experiment.check.frame(experiment.check.last_step) if check else None,
            self.history.current.plane,
            fleeting,
            experiment,
        )

    def _phases(self, step: int) -> Sequence[str | None]:
        """Only an SMO step has phases."""
        frames = [e.frame(step) for e in self.experiments if step <= e.last_step]
        return PHASES if any(f is not None and f.plan is not None for f in frames) else [None]

    def move_to(self, step: int, phase: str | None = None) -> None:
        self._position = (step, phase)
        self.remark = None

    def _note_variants(self) -> None:
        names = [settings.variant for settings in self.settings]
        self._last_variants[VARIANTS[names[0]].task] = names


def default_variant(task: str) -> str:
    """The first variant for `task` that any data can be fitted with."""
    return next(v.name for v in VARIANTS.values() if v.task == task and not v.loss.hard)
