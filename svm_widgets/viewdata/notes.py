"""What the user should know of an experiment, and the settings that would help.

Settings are proposed only after a trial: a cure has given a fit, and a hint a lower held-out error.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from svm_widgets.errors import Advice
from svm_widgets.session.experiment import Experiment
from svm_widgets.session.trials import Changes, Trials
from svm_widgets.traces.notation import NOTATIONS, Notation, number
from svm_widgets.traces.trace import Trace
from svm_widgets.variants import PARAMETERS

# A fit that spreads by less than this share of the targets' spread looks flat.
FLAT = 0.05
# Targets this many times wider than C cannot be reached by a few support vectors.
WEAK_C = 5.0
# Support vectors are worth a remark past this share of at least this many points.
MANY_SUPPORT_VECTORS, ENOUGH_POINTS = 1 / 3, 200
MOST_WARNINGS = 2
_STANDARD: dict[str, Any] = {"standardise": True}
# What a fit most often fails by, each put back to its default. The smallest changes come first.
_DEFAULTS: list[Changes] = [
    {"gamma": "scale"},
    {"degree": 2},
    _STANDARD,
    {"C": 1.0},
    {"solver": "auto", "selection": "second_order", "max_iter": -1},
    {"kernel": "rbf"},
]


class Symptom(NamedTuple):
    """Something that may be wrong with a fit, and the changes to try, the likeliest first."""

    text: str
    candidates: Sequence[Changes] = ()
    is_failure: bool = False
    """Whether any finished fit mends it. Otherwise it takes a lower held-out error."""
    is_guess: bool = False
    """Whether it is said only once a change has been found to help."""


@dataclass
class Diagnosis:
    symptoms: list[Symptom]
    remedy: dict[str, Changes] = field(default_factory=dict)
    """The first change that passed its trial, under its symptom's text."""
    is_tried: bool = False


_DIAGNOSES: WeakKeyDictionary[Experiment, Diagnosis] = WeakKeyDictionary()


def notes(
    experiment: Experiment, notation: Notation = NOTATIONS["alpha"], searched: Collection[str] = ()
) -> list[Advice]:
    """Cures, a constant model, warnings, hints, and then what was done with the data.

    This fits nothing, so it proposes settings only after `try_advice`. No hint changes the
    settings named in `searched`, for which a search has a better answer.
    """
    diagnosis, refusal = _diagnosis(experiment), experiment.refusal
    found = [cure for cure in (refusal.cures if refusal else ()) if not cure.settings]
    for symptom in diagnosis.symptoms:
        changes = diagnosis.remedy.get(symptom.text, {})
        if changes and (symptom.is_failure or not changes.keys() & set(searched)):
            proposal = " and ".join(_in_words(*change, notation) for change in changes.items())
            found.append(Advice(f"{symptom.text} Try {proposal}.".strip(), changes))
        elif symptom.text and not symptom.is_guess:
            found.append(Advice(symptom.text))
    return found + [Advice(text) for text in experiment.data.notes]


def has_untried_advice(experiment: Experiment) -> bool:
    diagnosis = _diagnosis(experiment)
    return not diagnosis.is_tried and any(symptom.candidates for symptom in diagnosis.symptoms)


def try_advice(experiment: Experiment) -> None:
    """Find one change that helps, for `notes` to propose. It takes several fits, so it is slow.

    One is enough: it leads to a new experiment, which has its own advice.
    """
    if has_untried_advice(experiment):
        diagnosis = _diagnosis(experiment)
        diagnosis.remedy = _first_remedy(Trials(experiment), diagnosis.symptoms)
        diagnosis.is_tried = True


def _first_remedy(trials: Trials, symptoms: list[Symptom]) -> dict[str, Changes]:
    failed = []
    for symptom in symptoms:
        trial = trials.as_cure if symptom.is_failure else trials.as_hint
        for changes in map(trials.effective, symptom.candidates):
            if changes and (trial, changes) not in failed and (passed := trial(changes)):
                return {symptom.text: passed}
            failed.append((trial, changes))
    return {}


def _in_words(name: str, value: Any, notation: Notation) -> str:
    if name == "C" and notation.regulariser == "lam":
        name, value = "lam", 1 / value
    label = notation.label(name)
    if isinstance(value, bool):
        return label if value else f"no {label}"
    return f"{label} = {value if isinstance(value, str) else number(value, 6)}"


def _diagnosis(experiment: Experiment) -> Diagnosis:
    if experiment not in _DIAGNOSES:
        _DIAGNOSES[experiment] = Diagnosis(list(_symptoms(experiment)))
    return _DIAGNOSES[experiment]


def _symptoms(experiment: Experiment) -> Iterator[Symptom]:
    if experiment.refusal is not None:
        cures = [cure.settings for cure in experiment.refusal.cures]
        yield Symptom("", [*cures, *_towards_defaults()], is_failure=True)
    elif (trace := experiment.trace) is not None:
        yield from _constant(experiment, trace)
        yield from _warnings(trace)
        if uneven := experiment.data.scale_hint:
            yield Symptom(uneven, [_STANDARD, _STANDARD | {"gamma": "scale"}], is_guess=True)
        yield from _weak_c(experiment, trace)
        yield from _many_support_vectors(experiment, trace)


def _towards_defaults() -> list[Changes]:
    """Each of the `_DEFAULTS` alone, and then more and more of them together."""
    together = [
        {name: value for changes in _DEFAULTS[:count] for name, value in changes.items()}
        for count in range(2, len(_DEFAULTS) + 1)
    ]
    return [*_DEFAULTS, *together]


def _warnings(trace: Trace) -> Iterator[Symptom]:
    """A warning's first sentence is its cause. The rest is advice that nobody has tried."""
    cures = [cure.settings for cure in trace.solution.cures]
    candidates = [*cures, *_towards_defaults()] if trace.model.fit_status_ else []
    for warning in trace.warnings[:MOST_WARNINGS]:
        cause = warning.partition(". ")[0].removesuffix(".") + "."
        yield Symptom(cause, candidates, is_failure=True)
    if (more := len(trace.warnings) - MOST_WARNINGS) > 0:
        yield Symptom(f"See .trace.warnings for {more} more.")


def _constant(experiment: Experiment, trace: Trace) -> Iterator[Symptom]:
    f, task = trace[-1].decision, trace.variant.task
    if task == "regression" and np.std(f) < FLAT * np.std(trace.y):
        text = f"This model predicts {'almost ' if np.ptp(f) else ''}a flat line."
    elif task == "classification" and np.ptp(np.sign(f)) == 0:
        # With more than two classes, the other problems have a say too.
        predicted = set(trace.model.predict(trace.all_points).tolist())
        if len(predicted) > 1:
            return
        text = f"This model predicts one class, “{predicted.pop()}”, for every row."
    else:
        return
    C, tube = _larger_c(experiment, trace), _decade(np.std(trace.y) / 10)
    alone: list[Changes] = [{"epsilon": min(tube, experiment.settings.epsilon)}, {"C": C}]
    alone += [_STANDARD, {"gamma": "scale"}]
    together = {name: value for changes in alone for name, value in changes.items()}
    alone.append({"kernel": "rbf"})
    yield Symptom(text, [*alone, together, {"C": 10 * C}, together | {"kernel": "rbf"}])


def _weak_c(experiment: Experiment, trace: Trace) -> Iterator[Symptom]:
    """Under a linear loss C caps each point's pull, so it is in the target's units."""
    spread = float(np.std(trace.y))
    if PARAMETERS["C"].follows_y(trace.variant) and spread > WEAK_C * max(experiment.settings.C, 1):
        C = _larger_c(experiment, trace)
        text = (
            f"“{experiment.dataset.target_name}” spreads by {number(spread, 2)}, and each point's "
            "pull is capped far below that."
        )
        yield Symptom(text, [{"C": C}, {"C": C / 10}], is_guess=True)


def _many_support_vectors(experiment: Experiment, trace: Trace) -> Iterator[Symptom]:
    """Their roles tell too smooth a fit from too narrow a kernel, which need opposite changes."""
    if len(trace.y) < ENOUGH_POINTS or trace.dual.squared or not trace.converged:
        return
    free, bounded = (np.count_nonzero(trace[-1].role == role) for role in ("free", "bounded"))
    if free + bounded <= MANY_SUPPORT_VECTORS * len(trace.y):
        return
    candidates: list[Changes]
    if free > bounded:
        text = f"{free:,} support vectors are free, as under too narrow a kernel."
        gamma = getattr(trace.kernel, "gamma", 0)
        candidates = [{"gamma": _decade(gamma / by)} for by in (10, 100, 10_000) if gamma]
    else:
        text = f"{bounded:,} support vectors are at their cap, as in too smooth a fit."
        candidates = [{"C": _larger_c(experiment, trace)}]
        if trace.variant.task == "classification":
            candidates.append({"nu": round(experiment.settings.nu / 2, 2) or 0.01})
    yield Symptom(text, candidates, is_guess=True)


def _larger_c(experiment: Experiment, trace: Trace) -> float:
    unit = np.std(trace.y) if PARAMETERS["C"].follows_y(trace.variant) else 0.1
    return _decade(10 * max(experiment.settings.C, unit))


def _decade(value: Any) -> float:
    """The nearest power of ten, where every logarithmic slider has a stop."""
    return float(f"1e{round(math.log10(value))}")
