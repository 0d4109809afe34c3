"""From the arguments of `explore` and `compare` to a session that is ready to draw."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from svm_widgets import datasets
from svm_widgets.datasets import SAMPLE_OPTIONS
from svm_widgets.session.class_problems import largest_problem
from svm_widgets.session.loading import drawn, loaded, revision
from svm_widgets.session.session import Session
from svm_widgets.session.settings import Settings
from svm_widgets.session.source import Source
from svm_widgets.variants import DEFAULT_VARIANTS, PARAMETERS, VARIANTS
from svm_widgets.widgets.traits import DISPLAY_CHECKS


def open_session(
    data: Any, target: Any, models: Sequence[Any], keywords: dict[str, Any]
) -> tuple[Session, dict[str, Any]]:
    """The session, and those of the keywords that concern its display. A model may be None."""
    test = keywords.pop("test", None)
    sample = {name: keywords.pop(name) for name in SAMPLE_OPTIONS if name in keywords}
    shown = {name: value for name, value in keywords.items() if name in DISPLAY_CHECKS}
    overrides = {name: value for name, value in keywords.items() if name not in shown}
    if data is None and target is not None:
        raise ValueError("A target was given without data; pass the data first.")
    dataset = None
    if "variant" in overrides:
        models = [overrides["variant"] if model is None else model for model in models]
    if None in models:
        dataset = None if data is None else datasets.load(drawn(data, sample), target)
        task = "classification" if dataset is None else dataset.task
        fallback = DEFAULT_VARIANTS[task]
        if len(models) == 1:
            _warn_of_idle_parameters(fallback, overrides)
        models = [fallback if model is None else model for model in models]

    settings = [Settings.of(model).changed(**overrides) for model in models]
    variants = [VARIANTS[each.variant] for each in settings]
    if len({variant.task for variant in variants}) > 1:
        tasks = ", ".join(f"{variant.name} is for {variant.task}" for variant in variants)
        raise ValueError(f"The models cannot share their data: {tasks}. Choose them from one task.")
    if data is None:
        data = datasets.default_dataset(max(variants, key=lambda variant: variant.example))
    if dataset is None or any(each.own for each in settings):
        dataset = loaded(drawn(data, sample), target, variants[0].task, settings)
    settings = [
        replace(each, own=each.own and each.own.opened_on(dataset)).for_data(dataset)
        for each in settings
    ]
    if dataset.is_prepared and "classes" not in overrides:
        settings = [s.changed(classes=largest_problem(dataset, s.multiclass)) for s in settings]
    session = Session(revision(Source(dataset, data, target, test)), settings)
    session.checked(classes=settings[0].classes, split=settings[0].split)
    session.encode_anew()  # The display's settings name the features that this leaves.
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
