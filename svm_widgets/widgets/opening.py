"""From the arguments of `explore` and `compare` to a study that is ready to draw."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import joblib
from IPython import get_ipython
from IPython.display import HTML, display

from svm_widgets import datasets, solvers
from svm_widgets.session.history import Revision, is_made_up
from svm_widgets.session.session import Session, default_variant
from svm_widgets.session.settings import Settings
from svm_widgets.session.source import Source
from svm_widgets.variants import PARAMETERS, VARIANTS
from svm_widgets.widgets.traits import DISPLAY_CHECKS

# With gamma="scale" the kernel follows the data's variance, so moving a point that is not a
# support vector would change the fit. The made-up data sets are on a scale that this suits.
NAMED_DATA_GAMMA = 0.5
COMPILING = (
    "<p role='status'>Compiling the solver for this machine. This happens only once, "
    "and takes a few seconds…</p>"
)


def open_study(
    data: Any, target: Any, models: Sequence[Any], keywords: dict[str, Any]
) -> tuple[Session, dict[str, Any]]:
    """The study, and those of the keywords that concern its display. A model may be None."""
    test = keywords.pop("test", None)
    shown = {name: value for name, value in keywords.items() if name in DISPLAY_CHECKS}
    overrides = {name: value for name, value in keywords.items() if name not in shown}
    if data is None and target is not None:
        raise ValueError("A target was given without data; pass the data first.")
    dataset = None
    if None in models:
        dataset = None if data is None else datasets.load(data, target)
        fallback = default_variant("classification" if dataset is None else dataset.task)
        if "variant" not in overrides and len(models) == 1:
            _warn_of_idle_parameters(fallback, overrides)
        models = [overrides.get("variant", fallback) if m is None else m for m in models]

    is_shape = data is None or (isinstance(data, str) and is_made_up(data))
    named = {"gamma": NAMED_DATA_GAMMA} if is_shape else {}
    settings = [
        Settings.of(model).changed(**(named if isinstance(model, str) else {}) | overrides)
        for model in models
    ]
    variants = [VARIANTS[each.variant] for each in settings]
    if len({variant.task for variant in variants}) > 1:
        tasks = ", ".join(f"{variant.name} is for {variant.task}" for variant in variants)
        raise ValueError(f"The models cannot share their data: {tasks}. Choose them from one task.")
    if data is None:
        data = datasets.default_dataset(max(variants, key=lambda variant: variant.loss.hard))
    if dataset is None or dataset.task != variants[0].task:
        dataset = datasets.load(data, target, variants[0].task, _encoder(settings))
    settings = [
        replace(each, own=each.own and replace(each.own, columns=dataset.feature_names))
        for each in settings
    ]
    session = Session(_revision(Source(dataset, data, target, test)), settings)
    session.checked(classes=settings[0].classes, split=settings[0].split)
    _compile()
    return session, shown


def _warn_of_idle_parameters(default: str, given: dict[str, Any]) -> None:
    """Whoever passes nu or quantile, and no model, expects a model that has it."""
    chosen = VARIANTS[default]
    for name in (name for name in PARAMETERS if name in given and name not in chosen.parameters):
        having = [variant for variant in VARIANTS.values() if name in variant.parameters]
        best = max(having, key=lambda variant: variant.task == chosen.task)
        warnings.warn(
            f"{name}={given[name]!r} has no effect on {default}, the default model here; "
            f"pass model={best.name!r}.",
            stacklevel=5,
        )


def turn_to(session: Session, data: Any, target: Any, test: Any) -> None:
    """Give a study other data. A table goes through its model's first steps, as at the opening."""
    encoder = None if isinstance(data, str) else _encoder(session.settings)
    dataset, was_made_up = (
        datasets.load(data, target, None, encoder),
        session.history.current.is_made_up,
    )
    session.history.load(_revision(Source(dataset, data, target, test)))
    if was_made_up and not is_made_up(dataset.name):
        session.settings = [
            each.changed(gamma="scale") if each.gamma == NAMED_DATA_GAMMA else each
            for each in session.settings
        ]


def _revision(source: Source) -> Revision:
    test = None if source.test is None else datasets.load_test(source.test, source.dataset)
    return Revision.loaded(source, test)


def _encoder(models: Sequence[Settings]) -> Any:
    """The steps that make numbers of the table, which the models have to share."""
    encoders = [model.own and model.own.adopted.encoder for model in models]
    if len({joblib.hash(encoder) for encoder in encoders if any(encoders)}) > 1:
        raise ValueError(
            "The models turn the table into different features, so they cannot share their points; "
            "give each Pipeline the same imputers, encoders and ColumnTransformer."
        )
    return encoders[0]


def _compile() -> None:
    """Compile now, so that no gesture has to wait, and say so if it will take a while."""
    in_notebook = hasattr(get_ipython(), "kernel")
    notice = None
    if in_notebook and not solvers.is_compiled():
        notice = display(HTML(COMPILING), display_id=True)
    solvers.warm_up()
    if notice is not None:
        notice.update(HTML(""))
