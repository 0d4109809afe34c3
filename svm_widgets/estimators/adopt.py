"""Take a scikit-learn SVM, alone or at the end of a Pipeline, as one of ours."""

from dataclasses import dataclass
from inspect import signature
from typing import Any

from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline

from svm_widgets import estimators

_TWINS = ("SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM")
# Steps from these modules need the table as the user has it: named columns, text or gaps.
_RAW_TABLE_MODULES = ("sklearn.compose", "sklearn.impute")
_ENCODERS = ("OneHotEncoder", "OrdinalEncoder", "TargetEncoder")

Step = tuple[str, Any]


@dataclass(frozen=True)
class Adopted:
    """Unfitted copies of the parts of a model: `encoder`, then `preprocessing`, then `model`.

    `encoder` turns a table into plain numbers, and `preprocessing` maps numbers to numbers.
    Either may be None. `notes` names the settings that did not carry over.
    """

    model: Any
    preprocessing: Pipeline | None = None
    encoder: Pipeline | None = None
    step_name: str = "svm"
    notes: tuple[str, ...] = ()

    def pipeline(self) -> Any:
        """The parts joined again, unfitted, under their own step names; or the model alone."""
        parts = [part for part in (self.encoder, self.preprocessing) if part is not None]
        steps = [step for part in parts for step in part.steps]
        return clone(Pipeline([*steps, (self.step_name, self.model)]) if steps else self.model)


def adopt(model: Any) -> Adopted:
    """Split `model` into our estimator, with the same settings, and what comes before it.

    `model` is one of our estimators or scikit-learn's SVC, NuSVC, SVR, NuSVR or OneClassSVM; a
    Pipeline that ends in one; or a fitted search over either. It is never changed.
    """
    *before, (name, last) = _steps(getattr(model, "best_estimator_", model), "svm")
    ours, notes = _as_ours(last)
    cut = max((at + 1 for at, (_, step) in enumerate(before) if _needs_table(step)), default=0)
    return Adopted(ours, _copied(before[cut:]), _copied(before[:cut]), name, notes)


def _steps(model: Any, name: str) -> list[Step]:
    """The steps of a Pipeline, with one that is nested at its end unrolled."""
    if not isinstance(model, Pipeline):
        return [(name, model)]
    *before, (last_name, last) = model.steps
    return [step for step in before if step[1] not in (None, "passthrough")] + _steps(
        last, last_name
    )


def _copied(steps: list[Step]) -> Pipeline | None:
    return clone(Pipeline(steps)) if steps else None


def _needs_table(step: Any) -> bool:
    if isinstance(step, Pipeline):
        return any(_needs_table(inner) for _, inner in step.steps)
    return type(step).__module__.startswith(_RAW_TABLE_MODULES) or type(step).__name__ in _ENCODERS


def _as_ours(model: Any) -> tuple[Any, tuple[str, ...]]:
    if isinstance(model, type):
        raise ValueError(f"{model.__name__} is a class; pass an instance: {model.__name__}().")
    # Ancestors are told by name, so that the package never imports sklearn.svm.
    for ancestor in type(model).__mro__ if isinstance(model, BaseEstimator) else ():
        if ancestor.__module__.startswith(estimators.__name__):
            return clone(model), ()
        if ancestor.__module__.startswith("sklearn.svm") and ancestor.__name__ in _TWINS:
            return _twin(model, ancestor)
    raise ValueError(
        f"{type(model).__name__} is not a kernel SVM. Pass one of our estimators or scikit-learn's "
        f"{', '.join(_TWINS)}, alone or as the last step of a Pipeline. For a linear SVM, use "
        "kernel='linear'."
    )


def _twin(model: Any, theirs: type) -> tuple[Any, tuple[str, ...]]:
    twin = getattr(estimators, theirs.__name__)()
    ours = twin.get_params()
    settings, notes = {}, []
    for name, parameter in signature(theirs).parameters.items():
        value = getattr(model, name, parameter.default)
        if name in ours and name != "probability":
            settings[name] = clone(value, safe=False)
        elif value and value != parameter.default:
            notes.append(f"Left out {name}={value!r}: it plays no part in solving the dual.")
    return twin.set_params(**settings), tuple(notes)
