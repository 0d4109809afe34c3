"""The status line, and what it takes to tell models apart."""

from collections.abc import Sequence

import numpy as np

from svm_widgets.datasets import Dataset
from svm_widgets.session.scene import Scene
from svm_widgets.session.settings import SETTING_NAMES, Settings
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import Notation, number
from svm_widgets.traces.optimality import tolerance
from svm_widgets.variants import VARIANTS
from svm_widgets.viewdata import duals as bars
from svm_widgets.viewdata.points import row_name


def status(frame: Frame, notation: Notation) -> list[str]:
    """The model at this step in a few short facts."""
    variant, trace, units = frame.variant, frame.trace, notation.units(frame)
    n = len(trace.y)
    facts = [f"{np.count_nonzero(frame.role != 'inactive'):,} of {n:,} are support vectors"]
    if variant.task == "classification":
        errors = np.count_nonzero((frame.decision > 0) != (trace.y > 0))
        facts.append(f"{errors:,} misclassified")
        if frame.margin_width is not None:
            facts.append(f"margin width {number(frame.margin_width)}")
    elif variant.task == "regression":
        residuals = trace.y - frame.decision
        if variant.loss.tilt:
            facts.append(_sides_of_fit(frame, residuals))
        error = variant.measure.error(residuals, frame.problem.parameters)
        facts.append(f"{variant.measure.name} {number(error)}")
    else:
        outside = (frame.decision < 0) & (frame.role != "free")
        facts.append(f"{np.count_nonzero(outside)} outside")
    if trace.dual.balanced:
        facts.append(f"b = {number(frame.intercept)}")
    if variant.learns is not None:
        learnt = getattr(frame, variant.learns) * units.level
        facts.append(f"{notation.label(variant.learns)} = {number(learnt)}")
    return facts


def _sides_of_fit(frame: Frame, residuals: np.ndarray) -> str:
    """What a quantile promises: share below ≤ τ ≤ share below or on the fit."""
    near, weight = tolerance(frame), frame.trace.weight
    below = np.average(residuals < -near, weights=weight)
    on = np.average(np.abs(residuals) <= near, weights=weight)
    return f"{below:.0%} below the fit, {on:.0%} on it"


def point_status(frame: Frame, notation: Notation, point: int, dataset: Dataset) -> list[str]:
    """One point at this step."""
    dual = frame.trace.dual
    height = bars.heights(frame, notation)[point]
    variable = point + dual.n_points * int(height < 0)
    slack = frame.slack[point] * notation.units(frame).level
    roles = {
        "inactive": "not a support vector",
        "free": "free support vector",
        "bounded": "support vector at its cap",
    }
    return [
        f"{row_name(dataset, frame.trace.rows[point])}: {roles[frame.role[point]]}",
        f"{notation.variable(frame, variable)} = {number(abs(height))}",
        f"f = {number(frame.decision[point])}",
        f"slack {number(round(slack, 12))}",
    ]


def check_status(scene: Scene) -> list[str]:
    """The largest differences from cvxopt's solution."""
    frame, check, notation = scene.standing, scene.check, scene.notation
    if check is None:
        return []
    symbol = notation.symbols(frame.variant).multipliers[0]
    multipliers = np.abs(bars.heights(frame, notation) - bars.heights(check, notation)).max()
    decisions = np.abs(frame.decision - check.decision).max()
    return [f"largest difference from cvxopt: {number(multipliers, 2)} in {symbol}, "
            f"{number(decisions, 2)} in f"]  # fmt: skip


def differences(models: Sequence[Settings]) -> list[str]:
    """The settings on which the models that have them disagree."""
    return [
        name
        for name in SETTING_NAMES
        if len({repr(getattr(model, name)) for model in models if model.applies(name)}) > 1
    ]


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
            parts += ["standardised"] * value
        elif isinstance(value, bool):
            parts.append(f"{'with' if value else 'no'} {notation.label(name)}")
        elif isinstance(value, float | int):
            parts.append(f"{notation.label(name)} = {number(value)}")
        elif name == "gamma":
            parts.append(f"{notation.label(name)} = {value}")
        else:
            parts.append(option_title(value))
    return ", ".join(parts)


def option_title(value: object) -> str:
    """A kernel, solver or selection rule in words; a function goes by its name."""
    return getattr(value, "__name__", None) or str(value).replace("_", " ")
