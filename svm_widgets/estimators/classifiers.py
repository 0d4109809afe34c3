"""The classifiers, for two classes or more."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.metaestimators import available_if

from svm_widgets.arrays import Floats, Indices, Points
from svm_widgets.errors import Unsolvable, choose
from svm_widgets.estimators import inputs
from svm_widgets.estimators.base import KernelMachine
from svm_widgets.estimators.calibration import Calibration, calibrate
from svm_widgets.estimators.fit_table import FitTable
from svm_widgets.estimators.fits import Fit
from svm_widgets.estimators.multiclass import ClassSplits, votes
from svm_widgets.estimators.problems import Problems
from svm_widgets.variants import PARAMETERS

MAX_CLASSES = 300


def _gives_probabilities(model: "Classifier") -> bool:
    if model.probability in (False, "deprecated"):
        raise AttributeError(
            "predict_proba is not available when probability=False; set it to True."
        )
    return True


@dataclass(kw_only=True, eq=False, repr=False)
class Classifier(ClassifierMixin, KernelMachine):
    fit_intercept: bool = True
    class_weight: Any = None
    multiclass: str = "ovo"
    decision_function_shape: str = "ovr"
    break_ties: bool = False
    probability: bool = False

    def _split(self, y: Any, sample_weight: Floats | None, n: int) -> tuple[Floats, ClassSplits]:
        y = inputs.check_column(self, y, n)
        weight = np.ones(n) if sample_weight is None else sample_weight
        classes = _classes_of(y)
        codes, class_weight = classes.searchsorted(y), np.ones(len(classes))
        if self.class_weight is not None:
            class_weight = self._weigh_classes(classes, codes, weight)
            weight = weight * class_weight[codes]
        n_given = len(classes)
        if np.count_nonzero(weight) < n:
            is_present = np.bincount(codes, weight) > 0
            codes = np.where(weight > 0, is_present.cumsum()[codes] - 1, -1)
            classes, class_weight = classes[is_present], class_weight[is_present]
        count = len(classes)
        if count < 2:
            why = "" if count == n_given else " once rows of weight 0 are left out"
            raise Unsolvable(
                f"y has {count} class{why}, and a classifier needs at least 2 classes; "
                "add points of another class, or use OneClassSVM."
            )
        self.classes_, self.class_weight_ = classes, class_weight
        self._is_pairwise = count > 2 and self.multiclass == "ovo"
        if self._is_pairwise and count > MAX_CLASSES:
            raise ValueError(
                f"y has {count:,} classes, and one-vs-one takes at most {MAX_CLASSES}; "
                "use multiclass='ovr', or SVR if y is a quantity."
            )
        splits = ClassSplits(codes, classes.tolist(), self.multiclass)
        self._posed = splits, y, sample_weight  # Kept only until `set_fits`.
        return weight, splits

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

    def _lay_out(self, fits: FitTable) -> tuple[Indices, Floats, Indices | None]:
        """scikit-learn's: support vectors class by class, and a pair's first class positive."""
        splits, count = self._posed[0], len(self.classes_)
        entries = fits.coefficients.nonzero()[0]
        rows, values = fits.rows[entries], fits.coefficients[entries]
        used = rows if count == 2 else np.bincount(rows).nonzero()[0]
        codes = splits.codes[used]
        order, sizes = codes.argsort(kind="stable"), np.bincount(codes, minlength=count)
        support = used[order]
        if count == 2:
            table = values[order][None]
        else:
            lines = np.arange(len(splits)).repeat(fits.sizes)[entries]
            if self._is_pairwise:  # A support vector has a line for each other class.
                own = splits.codes[rows]
                other = splits.sides.sum(axis=1)[lines] - own
                lines, values = other - (other > own), -values
            columns = np.empty(len(splits.codes), np.intp)
            columns[support] = np.arange(len(support))
            table = np.zeros((count - self._is_pairwise, len(support)))
            table[lines, columns[rows]] = values
        self.n_support_ = sizes.astype(np.int32)
        return support, table, sizes if self._is_pairwise else None

    def _labels(self) -> np.ndarray:
        return self.classes_[self._posed[0].sides]

    def set_fits(self, X: Points, fits: Sequence[Fit] | FitTable) -> None:
        super().set_fits(X, fits)
        self.n_iter_ = np.array(self.n_iter_, np.int32, ndmin=1)
        _, y, sample_weight = self.__dict__.pop("_posed")
        self.__dict__.pop("calibration_", None)
        if self.probability not in (False, "deprecated"):
            self.calibration_: Calibration = calibrate(self, X, y, sample_weight)

    def class_scores(self, decisions: Floats) -> Floats:
        """A column per class, of which the highest is predicted; for two classes, only f."""
        return votes(decisions) if self._has_votes else decisions.T

    @property
    def _has_votes(self) -> bool:
        return vars(self).get("_is_pairwise", False)

    def decision_function(self, X: Any) -> Floats:
        """f(x), positive for `classes_[1]`; for more classes, a column per class or per pair."""
        if self._has_votes and self.decision_function_shape == "ovo":
            return self._by_batches(X, lambda points: 0.0 - self._decisions(points).T)
        scores = self._by_batches(X, lambda points: self.class_scores(self._decisions(points)))
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def predict_from(self, decisions: Floats) -> np.ndarray:
        """The class with the highest score. Decision values break ties between votes."""
        if len(decisions) == 1:
            return self.classes_[(decisions[0] >= 0).astype(np.intp)]
        return self.classes_[self.class_scores(decisions).argmax(axis=1)]

    @available_if(_gives_probabilities)
    def predict_proba(self, X: Any) -> Floats:
        """The probability of each class, in a column for each of `classes_`."""
        logs = self.predict_log_proba(X)
        return np.exp(logs, out=logs)

    @available_if(_gives_probabilities)
    def predict_log_proba(self, X: Any) -> Floats:
        """The logarithm of `predict_proba`, which stays finite far from the boundary."""
        if "calibration_" not in vars(self):
            raise NotFittedError(
                "predict_proba is not available when fitted with probability=False, or before a "
                "fit; call fit with probability=True."
            )
        convert = self.calibration_.log_probabilities
        return self._by_batches(X, lambda rows: convert(self.class_scores(self._decisions(rows))))

    @property
    def probA_(self) -> Floats:
        """Platt's A of each sigmoid."""
        return self.calibration_.A

    @property
    def probB_(self) -> Floats:
        """Platt's B of each sigmoid, with the sign that LIBSVM gives it for two classes."""
        return -self.calibration_.B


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

    def pose(self, X: Any, y: Any = None, sample_weight: Any = None) -> tuple[Points, Problems]:
        X, problems = super().pose(X, y, sample_weight)
        if len(problems.splits) > 1:
            # If nu is too large, this problem's refusal has the limit that suits all of them.
            weight = problems.with_rows(np.arange(X.shape[0])).weight
            _ = problems.set_up(self._posed[0].most_lopsided(weight)).dual
        return X, problems


@dataclass(kw_only=True, eq=False, repr=False)
class LSSVC(Classifier):
    """Least-squares classification: minimise ½‖w‖² + C Σ (y - f)², with y = ±1."""

    C: float = PARAMETERS["C"].default
