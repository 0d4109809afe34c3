"""Where a fit to more than two classes predicts each, and where its votes are tied."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.session.plane import Plane
from svm_widgets.viewdata.outlines import Surface


class Duels:
    """The f of every problem of a fitted model at `inputs`."""

    def __init__(self, model: Any, inputs: Floats) -> None:
        self.model, self.fitted = model, model._decide(inputs)

    def with_one(self, position: int, values: Floats) -> Floats:
        """The same, but that the problem at `position` has a frame's `values`."""
        decisions = self.fitted.copy()
        decisions[position] = self.model._orientation * values
        return decisions


@dataclass(frozen=True)
class Regions:
    areas: dict[Any, Floats]
    """The outline of each class's region, by label."""
    ties: Floats
    """Where classes win equally many duels; in one-vs-rest, where none or several claim it."""

    @classmethod
    def of(cls, model: Any, plane: Plane, decisions: Floats) -> "Regions":
        """`decisions` has a row for each of the model's problems, at `plane.inputs`."""
        scores, nodes = model._scores(decisions), np.arange(decisions.shape[1])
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
            label: Surface(plane, np.where(first == code, lead, -lead)).band(0.0, np.inf)
            for code, label in enumerate(model.classes_.tolist())
        }
        return cls(areas, Surface(plane, tie).band(0.0, np.inf))
