"""Takes a user's model apart, for the explorer, searches and generated code alike."""

from dataclasses import dataclass
from inspect import signature
from typing import Any

from sklearn.base import clone
from sklearn.pipeline import Pipeline

from svm_widgets import estimators
from svm_widgets.estimators import KernelMachine

Step = tuple[str, Any]


@dataclass(frozen=True, eq=False)
class Adopted:
    """Unfitted copies of a model's parts: its `steps`, and then the SVM as our estimator."""

    model: KernelMachine
    steps: tuple[Step, ...] = ()
    """Those of nested Pipelines are in line with the rest."""
    path: tuple[str, ...] = ()
    """The SVM's step name in each Pipeline that holds it, from the outermost."""
    pipeline: type[Pipeline] = Pipeline
    """The class that can join the steps again. Samplers need imbalanced-learn's."""
    notes: tuple[str, ...] = ()
    """The settings that did not carry over."""


def adopt(model: Any) -> Adopted:
    """Split `model` into our estimator, with the same settings, and what comes before it.

    `model` is a variant's name, one of our estimators or its namesake in scikit-learn, a Pipeline
    that ends in one, or a fitted search over any of these. It is never changed.
    """
    model, steps, path, pipeline = _best_of(model), list[Step](), list[str](), Pipeline
    while isinstance(model, Pipeline):
        pipeline = pipeline if type(model) is Pipeline else type(model)
        *before, (name, model) = model.steps
        steps += [(key, clone(step)) for key, step in before if step not in (None, "passthrough")]
        model = _best_of(model)
        path.append(name)
    ours, notes = _as_ours(model)
    return Adopted(ours, tuple(steps), tuple(path), pipeline, notes)


def _best_of(model: Any) -> Any:
    """The model that a finished search chose, or else `model` itself."""
    return getattr(model, "best_estimator_", model)


def with_svm(model: Any, svm: KernelMachine) -> Any:
    """An unfitted copy of `model`, nested as it is, with `svm` in the place of its own."""
    if not isinstance(model := _best_of(model), Pipeline):
        return svm
    copy, (name, last) = clone(model), model.steps[-1]
    return copy.set_params(**{name: with_svm(last, svm)})


def joined(steps: list[Step], model: Any, like: Adopted | None = None) -> Any:
    """`model` behind `steps` in one Pipeline, `like` the user's; or alone if there are none."""
    pipeline, path = (Pipeline, ()) if like is None else (like.pipeline, like.path)
    # Steps from different Pipelines may share a name, and those of one may not.
    named: dict[str, Any] = {}
    for place, (name, step) in enumerate([*steps, (path[-1] if path else "svm", model)]):
        named[f"{name}-{place}" if name in named else name] = step
    return pipeline(list(named.items())) if steps else model


def _as_ours(model: Any) -> tuple[KernelMachine, tuple[str, ...]]:
    if isinstance(model, str):
        return estimators.make_model(model), ()
    if isinstance(model, type):
        raise ValueError(f"{model.__name__} is a class; pass an instance: {model.__name__}().")
    name = type(model).__name__
    # Classes are told by name, so that the package never imports sklearn.svm.
    homes = (estimators.__name__, "sklearn.svm")
    ancestors = [cls for cls in type(model).__mro__ if cls.__module__.startswith(homes)]
    known = next((cls for cls in ancestors if cls.__name__ in estimators.__all__), None)
    if known is None and (cure := _unwrapping(model)):
        raise ValueError(f"{name} is not an SVM, but a wrapper around a model. {cure}")
    if known is None:
        raise ValueError(
            f"{name} is not an SVM. Pass one of our estimators or its namesake in scikit-learn, "
            "alone or as the last step of a Pipeline."
        )
    if known is not type(model):
        raise ValueError(
            f"{name} is a subclass of {known.__name__}. The solver is run directly here, so its "
            f"own methods would be passed over. Pass {known.__name__} itself, with any "
            "preprocessing in a Pipeline; to tune the subclass, use scikit-learn's GridSearchCV."
        )
    return (estimators.fresh_copy(model), ()) if isinstance(model, KernelMachine) else _twin(model)


def _unwrapping(model: Any) -> str | None:
    """What to pass in the place of one of scikit-learn's meta-estimators."""
    if hasattr(model, "regressor"):
        return "Pass its `.regressor`, with the target already transformed, as in np.log(y)."
    if hasattr(model, "refit"):
        return "Fit the search first, with refit=True, or pass its `.estimator`."
    if hasattr(model, "estimator"):
        return "Pass its `.estimator`. Ours do one-vs-rest and probabilities by themselves."
    return None


def _twin(model: Any) -> tuple[KernelMachine, tuple[str, ...]]:
    twin = getattr(estimators, type(model).__name__)()
    ours = twin.get_params()
    settings, notes = {}, []
    for name, parameter in signature(type(model)).parameters.items():
        value = getattr(model, name, parameter.default)
        if name in ours and value != "deprecated":
            settings[name] = clone(value, safe=False)
        elif value and value != parameter.default:
            notes.append(f"Left out {name}={value!r}: it plays no part in solving the dual.")
    return twin.set_params(**settings), tuple(notes)
