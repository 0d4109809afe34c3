"""What the user should know of an experiment, beside its charts."""

import numpy as np

from svm_widgets.experiments.experiment import Experiment
from svm_widgets.experiments.notation import number
from svm_widgets.variants import VARIANTS

# Targets this many times wider than C cannot be reached by a few support vectors.
WEAK_C = 30.0


def notes(experiment: Experiment) -> list[str]:
    """The solve's warnings, advice on scales, and all that was left out or decided on the way."""
    dataset, own, test = experiment.dataset, experiment.settings.own, experiment.test
    found = [*_warnings(experiment), experiment.data.scale_hint, _weak_c(experiment)]
    found += [*dataset.notes, *(test.notes if test else ()), *(own.adopted.notes if own else ())]
    if own is not None and own.adopted.preprocessing is not None and not own.suits(dataset):
        found.append("Left out the Pipeline's preprocessing: it is for other columns than these.")
    if dataset.encoder is not None and experiment.data.weight is not None:
        found.append("Those first steps were fitted on the held-out rows too; test= avoids that.")
    return [note for note in found if note]


def _warnings(experiment: Experiment) -> list[str]:
    warnings = [] if experiment.trace is None else experiment.trace.warnings
    more = len(warnings) - 2
    return warnings if more <= 1 else [*warnings[:2], f"{more} more warnings: see .trace.warnings."]


def _weak_c(experiment: Experiment) -> str | None:
    """Under a linear loss C caps each point's pull, so it is in the target's units."""
    dataset, settings, trace = experiment.dataset, experiment.settings, experiment.trace
    if trace is None or VARIANTS[settings.variant].task != "regression" or trace.dual.squared:
        return None
    spread = float(np.std(trace.y))
    if spread <= WEAK_C * max(settings.C, 1.0):
        return None
    return (
        f"Try a larger C: it is in the units of “{dataset.target_name}”, which spreads by "
        f"{number(spread, 2)}, so C = {number(settings.C)} keeps the fit nearly flat."
    )
