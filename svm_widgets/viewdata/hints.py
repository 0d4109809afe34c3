"""What the user should know of an experiment, beside its charts."""

import numpy as np

from svm_widgets.datasets.encoding import is_as_in_table
from svm_widgets.session.experiment import Experiment
from svm_widgets.traces.notation import number
from svm_widgets.variants import VARIANTS

# Targets this many times wider than C cannot be reached by a few support vectors.
WEAK_C = 30.0
# Support vectors are worth a remark past this share of at least this many points.
MANY_SUPPORT_VECTORS, ENOUGH_POINTS = 1 / 3, 200


def notes(experiment: Experiment) -> list[str]:
    """The solve's warnings, advice on scales, and all that was left out or decided on the way."""
    dataset, own, test = experiment.dataset, experiment.settings.own, experiment.test
    found = [*_warnings(experiment), experiment.data.scale_hint, _weak_c(experiment)]
    found.append(_many_support_vectors(experiment))
    found += [*dataset.notes, *(test.notes if test else ()), *(own.adopted.notes if own else ())]
    if own is not None and own.adopted.preprocessing is not None and not own.suits(dataset):
        found.append("Left out the Pipeline's preprocessing: it is for other columns than these.")
    if dataset.encoding is not None and not is_as_in_table(dataset).all():
        found.append("A search leaves out moved and added points: they are no rows of the table.")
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


def _many_support_vectors(experiment: Experiment) -> str | None:
    """Their roles tell too smooth a fit from too narrow a kernel, which need opposite cures."""
    trace, settings = experiment.trace, experiment.settings
    if trace is None or len(trace.y) < ENOUGH_POINTS or trace.dual.squared or not trace.converged:
        return None
    free, bounded = (np.count_nonzero(trace[-1].role == role) for role in ("free", "bounded"))
    if free + bounded <= MANY_SUPPORT_VECTORS * len(trace.y):
        return None
    if free > bounded:
        if settings.kernel not in ("rbf", "laplacian"):
            return None
        cause = f"{free:,} are free, as under a narrow kernel. Try a smaller gamma"
    elif settings.applies("nu"):
        cause = "ν is the least share of them. Try a smaller ν"
    elif trace.variant.task == "classification":
        cause = f"{bounded:,} fall short of the margin. Unless the classes overlap, try a larger C"
    elif settings.applies("epsilon"):
        cause = f"{bounded:,} lie outside the tube. Try a larger ε"
    else:
        return None
    return f"Why so many support vectors: {cause}."
