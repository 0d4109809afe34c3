"""Where a classifier predicts each class, how sure it is, and where its votes are tied."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import logit, logsumexp

from svm_widgets.arrays import Floats
from svm_widgets.session.experiment import Experiment
from svm_widgets.session.plane import Plane
from svm_widgets.viewdata.outlines import Contours

# Each starts a darker shade.
PROBABILITIES = (0.5, 0.6, 0.7, 0.8, 0.9)


class ProblemDecisions:
    """The f of every problem of an experiment's fitted model, at `inputs`."""

    def __init__(self, experiment: Experiment, inputs: Floats) -> None:
        assert experiment.trace is not None
        self.fitted = experiment.trace.model.decisions(inputs)
        self.position = experiment.problems.index(experiment.classes or ())

    def with_one(self, values: Floats) -> Floats:
        """The same, but that the problem on screen has a frame's `values`."""
        decisions = self.fitted.copy()
        decisions[self.position] = values
        return decisions


@dataclass(frozen=True)
class ClassRegions:
    areas: dict[Any, Floats]
    """The outline of each class's region, by label."""
    ties: Floats
    """Where classes win equally many duels; in one-vs-rest, where none or several claim it."""

    @classmethod
    def of(cls, model: Any, plane: Plane, decisions: Floats) -> "ClassRegions":
        """`decisions` has a row for each of the model's problems, at `plane.inputs`."""
        scores, nodes = model.class_scores(decisions), np.arange(decisions.shape[1])
        first, second, third = np.argsort(-scores, axis=1, kind="stable")[:, :3].T
        best, next_best = scores[nodes, first], scores[nodes, second]
        if model.multiclass == "ovr":
            lead, tie = best - next_best, np.maximum(next_best, -best)
        else:
            # Votes jump, so the size of the deciding duel's f says where between nodes they do.
            duel = np.zeros((scores.shape[1],) * 2, int)
            duel[np.triu_indices(len(duel), 1)] = np.arange(len(decisions))
            pairs = ((first, second), (first, third), (second, third))
            sizes = np.abs([decisions[(duel + duel.T)[pair], nodes] for pair in pairs])
            is_tied = np.rint(best) == np.rint(next_best)
            lead, tie = sizes[0], np.where(is_tied, 1, -1) * sizes.min(axis=0)
        areas = {
            label: Contours(plane, np.where(first == code, lead, -lead)).band(0.0, np.inf)
            for code, label in enumerate(model.classes_.tolist())
        }
        return cls(areas, Contours(plane, tie).band(0.0, np.inf))


def probability_bands(plane: Plane, logs: Floats, code: int) -> list[Floats]:
    """Where one class has each of `PROBABILITIES`, up to the next.

    `logs` has a column of log probabilities for each class, at the nodes of `plane.grid`. The
    contours are those of the log odds, which for two classes are linear in f.
    """
    odds = logs[:, code] - logsumexp(np.delete(logs, code, axis=1), axis=1)
    contours = Contours(plane, odds)
    return [contours.band(*ends) for ends in pairwise(logit([*PROBABILITIES, 1.0]))]
