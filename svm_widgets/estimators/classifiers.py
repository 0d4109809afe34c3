"""The classifiers, for two classes or more."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.class_weight import compute_class_weight

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.errors import Unsolvable, choose
from svm_widgets.estimators import inputs
from svm_widgets.estimators.base import KernelMachine
from svm_widgets.estimators.fits import Fit
from svm_widgets.estimators.multiclass import class_problems, problem_rows, votes
from svm_widgets.estimators.problems import Split
from svm_widgets.variants import PARAMETERS

MAX_CLASSES = 300


@dataclass(kw_only=True, eq=False, repr=False)
class Classifier(ClassifierMixin, KernelMachine):
    fit_intercept: bool = True
    class_weight: Any = None
    multiclass: str = "ovo"
    decision_function_shape: str = "ovr"
    break_ties: bool = False
    probability: bool = False

    def _split(self, y: Any, weight: Floats) -> tuple[Floats, list[Split]]:
        y = inputs.check_column(self, y, len(weight))
        classes = _classes_of(y)
        codes, class_weight = classes.searchsorted(y), np.ones(len(classes))
        if self.class_weight is not None:
            class_weight = self._weigh_classes(classes, codes, weight)
            weight = weight * class_weight[codes]
        is_present = np.bincount(codes, weight) > 0
        if not is_present.all():
            codes = np.where(weight > 0, is_present.cumsum()[codes] - 1, -1)
            classes, class_weight = classes[is_present], class_weight[is_present]
        elif not weight.all():
            codes = np.where(weight > 0, codes, -1)
        labels, count = classes.tolist(), len(classes)
        if count < 2:
            why = "" if is_present.all() else " once rows of weight 0 are left out"
            raise Unsolvable(
                f"y has {count} class{why}, and a classifier needs at least 2 classes; "
                "add points of another class, or use OneClassSVM."
            )
        self.classes_, self.class_weight_, self._codes = classes, class_weight, codes
        self._duels = count > 2 and self.multiclass == "ovo"

        if self._duels and count > MAX_CLASSES:
            raise ValueError(
                f"y has {count:,} classes, and one-vs-one takes at most {MAX_CLASSES}; "
                "use multiclass='ovr', or SVR if y is a quantity."
            )
        kept = np.flatnonzero(codes >= 0)
        kept_codes = codes[kept]

        def split(sides: tuple[int, ...]) -> Split:
            rows, targets = problem_rows(kept_codes, sides)
            return Split(kept[rows], targets, tuple(labels[side] for side in sides))

        return weight, [split(sides) for sides in class_problems(range(count), self.multiclass)]

    def _weigh_classes(self, classes: np.ndarray, codes: Indices, weight: Floats) -> Floats:
        if isinstance(self.class_weight, str):
            choose("class_weight", self.class_weight, ["balanced"])
            totals = np.bincount(codes, weight)
            share = weight.sum() / np.count_nonzero(totals)
            return np.divide(share, totals, out=np.zeros(len(totals)), where=totals > 0)
        factors = compute_class_weight(self.class_weight, classes=classes, y=classes[codes])
        if not (np.isfinite(factors) & (factors >= 0)).all():
            raise ValueError(f"class_weight={self.class_weight!r} is not valid; use numbers >= 0.")
        return factors

    def _lay_out(self, fits: list[Fit]) -> tuple[Indices, Floats]:
        """scikit-learn's: support vectors class by class, and a duel's first class positive."""
        codes, count = self._codes, len(self.classes_)
        del self._codes
        table = np.zeros((count - 1 if self._duels else len(fits), len(codes)))
        if self._duels:
            for (a, b), fit in zip(class_problems(range(count), "ovo"), fits, strict=True):
                table[np.where(fit.split.y < 0, b - 1, a), fit.split.rows] = 0.0 - fit.coefficients
        else:
            for row, fit in zip(table, fits, strict=True):
                row[fit.split.rows] = fit.coefficients
        used = np.flatnonzero(table.any(axis=0))
        support = used[codes[used].argsort(kind="stable")]
        self.n_support_ = np.bincount(codes[used], minlength=count).astype(np.int32)
        return support, table[:, support]

    @property
    def _sign(self) -> float:
        return -1.0 if self._duels else 1.0

    def set_fits(self, X: Points, fits: list[Fit]) -> None:
        super().set_fits(X, fits)
        self.n_iter_ = np.array(self.n_iter_, np.int32, ndmin=1)

    def _per_problem(self, apply: Callable[[Points, Floats], Floats]) -> Floats:
        if not self._duels:
            return super()._per_problem(apply)
        # Each class's support vectors are visited once, for all of its duels together.
        ends = self.n_support_.cumsum()
        own = [slice(end - size, end) for end, size in zip(ends, self.n_support_, strict=True)]
        parts = [apply(self._basis[rows], self._coefficients[:, rows]) for rows in own]
        pairs = class_problems(range(len(own)), "ovo")
        return np.array([parts[a][b - 1] + parts[b][a] for a, b in pairs])

    def class_scores(self, decisions: Floats) -> Floats:
        """For more than two classes: a column per class, of which the highest is predicted."""
        return votes(decisions, len(self.classes_)) if self._duels else decisions.T

    def decision_function(self, X: Any) -> Floats:
        """f(x), positive for `classes_[1]`; for more classes, a column per class or per duel."""
        decisions = self.decisions(X)
        if len(decisions) == 1:
            return decisions[0]
        if self.decision_function_shape == "ovo":
            return self._sign * decisions.T
        return self.class_scores(decisions)

    def predict_from(self, decisions: Floats) -> np.ndarray:
        """The class with the highest score. Decision values break ties between votes."""
        if len(decisions) == 1:
            return self.classes_[(decisions[0] >= 0).astype(np.intp)]
        return self.classes_[self.class_scores(decisions).argmax(axis=1)]


def _classes_of(y: np.ndarray) -> np.ndarray:
    if y.dtype.kind == "O":
        import pandas as pd

        if (is_missing := pd.isna(y)).any():
            raise ValueError(f"y has NaN or None in row {is_missing.argmax()}; drop such rows.")
        if not all(isinstance(label, str) for label in y):
            kinds = " and ".join(sorted({type(label).__name__ for label in y}))
            raise ValueError(
                f"Unknown label type: y holds Python objects ({kinds}); convert it with "
                "y.astype(int) or y.astype(str)."
            )
    ordered = np.sort(y)
    classes = np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])
    if y.dtype.kind == "f" and (classes % 1).any():
        raise ValueError(
            f"Unknown label type: continuous. y holds {classes[classes % 1 != 0][0]:g}; "
            "use SVR to predict a quantity, or whole numbers or text for classes."
        )
    if y.dtype.kind in "OU":
        spellings: dict[str, str] = {}
        for label in map(str, classes):
            if (first := spellings.setdefault(label.strip().casefold(), label)) != label:
                warnings.warn(
                    f"The labels {first!r} and {label!r} differ only in letter case or spaces, and "
                    "count as two classes; if they are one, spell them alike.",
                    stacklevel=5,
                )
                break
    return classes


@dataclass(kw_only=True, eq=False, repr=False)
class SVC(Classifier):
    """Support vector classification: minimise ½‖w‖² + C Σ loss(y f).

    `loss` is "hinge" or "squared_hinge", and `C=inf` is the hard margin. The other settings and
    the fitted attributes are scikit-learn's, and those of `KernelMachine`.
    """

    C: float = PARAMETERS["C"].default
    loss: str = "hinge"


@dataclass(kw_only=True, eq=False, repr=False)
class NuSVC(Classifier):
    """ν-SVC: at most a share `nu` of the points are margin errors, and at least that share are
    support vectors. The learnt margin level is `rho_`; `C = 1 / rho_` gives the same `SVC`.
    """

    nu: float = PARAMETERS["nu"].default


@dataclass(kw_only=True, eq=False, repr=False)
class LSSVC(Classifier):
    """Least-squares classification: minimise ½‖w‖² + C Σ (y - f)², with y = ±1."""

    C: float = PARAMETERS["C"].default
