"""Platt's sigmoid for one class, and how well its probabilities come true."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy.special import expit

from svm_widgets.arrays import Floats, Indices, Mask
from svm_widgets.estimators.calibration import Calibration, calibrate
from svm_widgets.session.experiment import Experiment
from svm_widgets.traces.notation import number
from svm_widgets.traces.trace import Trace

# A reliability curve has ten bins from this many rows on, and five below.
ROWS_FOR_TEN_BINS = 300

_calibrations: WeakKeyDictionary[Trace, Calibration] = WeakKeyDictionary()


def known_calibration(trace: Trace) -> Calibration | None:
    return getattr(trace.model, "calibration_", None) or _calibrations.get(trace)


def calibration_of(experiment: Experiment) -> Calibration:
    """What `probability=True` gives the fitted model. Without that, it takes five more fits."""
    trace, data = experiment.trace, experiment.data
    assert trace is not None
    found = _calibrations[trace] = known_calibration(trace) or calibrate(
        trace.model, trace.all_points, np.asarray(data.dataset.y), data.weight
    )
    return found


class Reliability(NamedTuple):
    """For each bin of probabilities that has rows: their mean, and the share that came true."""

    predicted: Floats
    observed: Floats
    counts: Indices
    brier: float
    """The mean squared error of the probabilities."""

    @classmethod
    def of(cls, probabilities: Floats, is_class: Mask) -> Reliability:
        edges = np.linspace(0, 1, 11 if len(is_class) >= ROWS_FOR_TEN_BINS else 6)
        bins = edges[1:-1].searchsorted(probabilities)
        counts = np.bincount(bins)
        predicted, observed = (
            np.bincount(bins, each)[counts > 0] / counts[counts > 0]
            for each in (probabilities, is_class)
        )
        brier = float(np.mean((probabilities - is_class) ** 2))
        return cls(predicted, observed, counts[counts > 0], brier)

    @property
    def intervals(self) -> tuple[Floats, Floats]:
        """Wilson's interval of one standard error round each observed share."""
        n, share = self.counts, self.observed
        centre, half = n * share + 0.5, np.sqrt(n * share * (1 - share) + 0.25)
        return (centre - half) / (n + 1), (centre + half) / (n + 1)


@dataclass(frozen=True, eq=False)
class Platt:
    """The sigmoid of the positive class of the problem on screen, against all other classes."""

    label: Any
    opponent: Any
    """The other class of that problem; in one-vs-rest, `label` again."""
    score_name: str
    A: float
    B: float
    rows: Indices
    scores: Floats
    """At each of `rows`, from a model that was fitted without it."""
    is_class: Mask
    reliability: Reliability
    """Of the model's probabilities, in which more than two sigmoids are divided by their sum."""
    is_held_out: bool
    """Whether the reliability is that of held-out rows, and not of the cross-validated scores."""
    is_first_look: bool = False

    @classmethod
    def of(cls, experiment: Experiment) -> Platt:
        trace, data, found = experiment.trace, experiment.data, calibration_of(experiment)
        assert trace is not None
        model, label = trace.model, trace.classes[-1]
        code = model.classes_.tolist().index(label)
        column, is_class = min(code, len(found.A) - 1), found.codes == code
        judged = found.probabilities(found.scores)[:, code], is_class
        if data.held_out is not None:
            scores = model.class_scores(model.decisions(data.X_held_out))
            judged = found.probabilities(scores)[:, code], np.asarray(data.held_out.y) == label
        name = "f / ρ" if "rho" in trace.variant.learnt_names else "f"
        return cls(
            label,
            trace.classes[0],
            "votes" if len(found.A) > 1 and model.multiclass == "ovo" else name,
            float(found.A[column]),
            float(found.B[column]),
            found.rows,
            found.scores[:, column],
            is_class,
            Reliability.of(*judged),
            data.held_out is not None,
        )

    def sigmoid(self, scores: Floats) -> Floats:
        return expit(-(self.A * scores + self.B))

    @property
    def formula(self) -> str:
        offset = f"{'−' if self.B < 0 else '+'} {abs(self.B):.2f}"
        return f"P = 1 / (1 + exp({number(self.A)} {self.score_name} {offset}))"
