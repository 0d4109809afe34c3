"""The words under a picture: one sentence, a few figures, and what tells models apart."""

from collections.abc import Sequence

import numpy as np

from svm_widgets.datasets import Dataset
from svm_widgets.errors import count
from svm_widgets.session.class_problems import problem_title
from svm_widgets.session.experiment import Experiment
from svm_widgets.session.race import is_race
from svm_widgets.session.scene import Scene
from svm_widgets.session.settings import SETTING_NAMES, Settings
from svm_widgets.solvers import Ending
from svm_widgets.traces.captions import caption
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import Notation, error_count, number
from svm_widgets.traces.optimality import tolerance
from svm_widgets.traces.shown import Shown
from svm_widgets.variants import VARIANTS
from svm_widgets.viewdata.points import row_name

ROLES = {
    "inactive": "not a support vector",
    "free": "free support vector",
    "bounded": "support vector at its cap",
}
ENDINGS = {
    Ending.GAP_CLOSED: " The solver stopped with its gap within tol.",
    Ending.CAP: " The solve stopped short of the optimum, at its cap.",
    Ending.STALLED: " The solve stopped short of the optimum.",
}
LETTERS = "ABCD"
HIDDEN = "The fit is hidden. Drag the two handles to place your own line, and then press Reveal."


def sentence(scene: Scene, at_rest: bool = True) -> str:
    """What the fitted model does; or, short of it or if not `at_rest`, what the solver does."""
    if scene.display.hides_fit:
        return HIDDEN
    frame, classes = scene.frame, scene.experiment.classes
    problem = f"{problem_title(classes)}: " if classes else ""
    if at_rest and frame.is_last and scene.phase is None and not frame.by_hand:
        return problem + model_sentence(frame)
    return problem + caption(frame, scene.notation, scene.phase)


def model_sentence(frame: Frame) -> str:
    """How many points are support vectors, and how many the model gets wrong, in plain words."""
    n = len(frame.role)
    used = n - frame.count("inactive")
    shape = "curve" if frame.variant.task == "regression" else "boundary"
    who = f"{used:,} of the {count(n, 'point')}" if used else "None of the points"
    who = f"All {n:,} points" if used == n > 1 else who
    if used and not frame.has_exact_roles:
        who = f"About {used:,} of the {count(n, 'point')}"
    unfinished = ENDINGS.get(frame.trace.solution.ending, "")
    return f"{who} {_verb(used, 'hold')} this {shape} up{_misses(frame)}.{unfinished}"


def _misses(frame: Frame) -> str:
    variant, trace = frame.variant, frame.trace
    if variant.measure.is_share:
        missed = round(frame.error * len(trace.y))
        if variant.task == "novelty":
            return f", and {_some(missed)} {_verb(missed, 'lie')} outside it"
        return f", and {_some(missed)} {'are' if missed > 1 else 'is'} on the wrong side"
    near = tolerance(frame)
    if variant.loss.tilt:
        # What a quantile promises: share below ≤ τ ≤ share below or on the fit.
        residuals = trace.y - frame.decision
        below = np.average(residuals < -near, weights=trace.weight)
        on = np.average(np.abs(residuals) <= near, weights=trace.weight)
        return f"; {below:.0%} lie below it and {on:.0%} on it"
    missed = int(np.count_nonzero(frame.slack > near))
    return f", and {_some(missed)} {_verb(missed, 'lie')} outside the tube" if frame.epsilon else ""


def _some(n: int) -> str:
    return f"{n:,}" if n else "none"


def _verb(n: int, plural: str) -> str:
    return plural if n > 1 else plural + "s"


def _error(frame: Frame) -> str:
    return error_count(frame.variant.measure, frame.error, len(frame.role))


def _score(scene: Scene) -> list[str]:
    score = scene.experiment.score if scene.frame.is_last else None
    return [score] if score else []


def figures(scene: Scene, point: int | None = None) -> list[str]:
    """The few numbers beside the sentence: the model's, or those of the lit `point`."""
    frame = scene.current
    if scene.display.hides_fit:
        return []
    if point is not None:
        return _point_figures(frame, scene.notation, point, scene.dataset)
    if scene.check is not None:
        return _check_figures(scene)
    # At the end the sentence counts the errors itself.
    facts = [] if frame.is_last and frame.variant.measure.is_share else [_error(frame)]
    if frame.margin_width is not None:
        facts.append(f"margin width {number(frame.margin_width)}")
    offsets = Shown(frame, scene.notation).offsets.items()
    return [*facts, *(f"{name} = {number(value)}" for name, value in offsets), *_score(scene)]


def summary(scene: Scene) -> str:
    """A comparison's one line for a model."""
    if scene.display.hides_fit:
        return "The fit is hidden"
    frame = scene.current
    used = count(len(frame.role) - frame.count("inactive"), "support vector")
    used = used if frame.has_exact_roles else f"about {used}"
    facts = [_error(frame), *(_score(scene) or [used])]
    if frame.is_last and not frame.trace.converged:
        facts.append("stopped short")
    return " · ".join(facts)


def point_facts(frame: Frame, notation: Notation, point: int) -> list[tuple[str, str]]:
    """One point's multiplier, f and slack by name. Of two sides, it has those that it uses."""
    shown = Shown(frame, notation)

    def used(sides: dict[str, np.ndarray]) -> list[tuple[str, float]]:
        found = [(name, side[point]) for name, side in sides.items()]
        return [(name, value) for name, value in found if value] or found[:1]

    facts = [*used(shown.multipliers), ("f", shown.f[point]), *used(shown.slacks)]
    return [(name, number(value)) for name, value in facts]


def _point_figures(frame: Frame, notation: Notation, point: int, dataset: Dataset) -> list[str]:
    role = f"{row_name(dataset, frame.trace.rows[point])}: {ROLES[frame.role[point]]}"
    return [role, *(f"{name} = {text}" for name, text in point_facts(frame, notation, point))]


def _check_figures(scene: Scene) -> list[str]:
    """The largest differences from cvxopt's solution."""
    assert scene.check is not None
    ours, theirs = Shown(scene.current, scene.notation), Shown(scene.check, scene.notation)
    multipliers = number(np.abs(ours.heights - theirs.heights).max(), 2)
    symbol, f = ours.symbols.multipliers[0], number(np.abs(ours.f - theirs.f).max(), 2)
    return [f"largest difference from cvxopt: {multipliers} in {symbol}, {f} in f"]


def differences(experiments: Sequence[Experiment]) -> list[str]:
    """The settings on which the models that have them disagree."""
    models = [experiment.settings_in_use for experiment in experiments]
    return [
        name
        for name in SETTING_NAMES
        if len({repr(getattr(model, name)) for model in models if model.applies(name)}) > 1
    ]


def model_names(models: Sequence[Settings]) -> list[str]:
    """Short names for a key: each model's letter, and in a race its solver."""
    solvers = [f" {option_title(model.solver)}" if is_race(models) else "" for model in models]
    return [letter + solver for letter, solver in zip(LETTERS, solvers, strict=False)]


def model_title(model: Settings, differing: Sequence[str], notation: Notation) -> str:
    """The variant's title, followed by the model's values for the `differing` settings."""
    hidden = {"variant", "C", "lam"} - {notation.regulariser}
    parts = [VARIANTS[model.variant].title]
    # A quantile says what the model is of, whether or not another differs in it.
    for name in dict.fromkeys([*differing, *filter(None, [VARIANTS[model.variant].loss.tilt])]):
        value = getattr(model, name)
        if name in hidden or not model.applies(name):
            continue
        if name == "standardise":
            parts += ["standardised"] if value else []
        elif isinstance(value, bool):
            parts.append(f"{'with' if value else 'no'} {notation.label(name)}")
        elif isinstance(value, float | int):
            parts.append(f"{notation.label(name)} = {number(value)}")
        else:
            parts.append(option_title(value))
    return ", ".join(parts)


def option_title(value: object) -> str:
    """A kernel, solver or selection rule in words; a function goes by its name."""
    return getattr(value, "__name__", None) or str(value).replace("_", " ")
