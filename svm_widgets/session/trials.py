"""Tries a change of settings before it is advised, within a counted budget of work."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from svm_widgets.session.experiment import Experiment
from svm_widgets.session.settings import Settings

Changes = Mapping[str, Any]

# A fit takes about rows² kernel values. Whatever the size, a few fits are allowed.
KERNEL_VALUES, FEWEST_FITS, MOST_FITS = 2e9, 5, 30
STEPS, STEPS_PER_ROW = 50_000, 20
SPLIT = 0.3
# An error must fall by this share to count as lower.
CLEAR_GAIN = 0.02


class Trials:
    """Changes to one experiment. Once the budget is spent, every change fails."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        rows = max(len(experiment.dataset.X), 1)
        self.fits_left = int(np.clip(KERNEL_VALUES / rows**2, FEWEST_FITS, MOST_FITS))
        self._steps = STEPS + STEPS_PER_ROW * rows

    def effective(self, changes: Changes) -> dict[str, Any]:
        """Those of `changes` that are new, and that the changed model has a setting for."""
        before = self.experiment.settings
        after = before.changed(**changes)
        now = before.model().get_params(deep=False) | vars(before)
        return {k: v for k, v in changes.items() if after.applies(k) and v != now.get(k)}

    def as_cure(self, changes: Changes) -> Changes | None:
        """`changes` if they give a finished fit, with any further turn of the same settings.

        A refusal knows only of its own problem: a ν that suits one pair of classes may be too
        large for the next.
        """
        tried = self._run(self.experiment.settings.changed(**changes))
        for cure in tried.refusal.cures if tried and tried.refusal else ():
            if cure.settings.keys() == changes.keys() and cure.settings != changes:
                return self.as_cure(cure.settings)
        return changes if _is_finished(tried) else None

    def as_hint(self, changes: Changes) -> Changes | None:
        """`changes` if they lower the held-out error. With no held-out rows, some are held out."""
        changed, before = self.experiment.settings.changed(**changes), self._error
        tried = self._run(self._holding_out(changed))
        if _is_finished(tried) and held_out_error(tried) < (1 - CLEAR_GAIN) * before < np.inf:
            return changes if self._has_held_out or _is_finished(self._run(changed)) else None
        return None

    @property
    def _has_held_out(self) -> bool:
        return self.experiment.data.held_out is not None

    def _holding_out(self, settings: Settings) -> Settings:
        return settings if self._has_held_out else settings.changed(split=SPLIT)

    @cached_property
    def _error(self) -> float:
        if self._has_held_out:
            return held_out_error(self.experiment)
        return held_out_error(self._run(self._holding_out(self.experiment.settings)))

    def _run(self, settings: Settings) -> Experiment | None:
        if self.fits_left <= 0:
            return None
        self.fits_left -= 1
        if not 0 <= settings.others.get("max_iter", -1) <= self._steps:
            settings = settings.changed(max_iter=self._steps)
        return Experiment.run(self.experiment.dataset, settings, self.experiment.test)


def _is_finished(experiment: Experiment | None) -> bool:
    return bool(experiment and experiment.trace and not experiment.trace.model.fit_status_)


def held_out_error(experiment: Experiment | None) -> float:
    """The share that is wrong or outside, or a regression's own measure; ∞ if there is none."""
    if experiment is None or experiment.trace is None or experiment.data.held_out is None:
        return np.inf
    y, trace = experiment.data.held_out.y, experiment.trace
    predicted = trace.model.predict(experiment.data.X_held_out)
    return trace.variant.measure.of(y, predicted, trace.problem.parameters)
