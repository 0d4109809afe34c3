"""What a saved model holds: plain values only, so that it outlives changes to the classes inside.

Dictionaries have text keys, as skops needs.
"""

from dataclasses import fields
from typing import Any

import numpy as np

from svm_widgets.estimators.calibration import Calibration
from svm_widgets.estimators.fit_table import LastFit
from svm_widgets.estimators.prediction import Predictor
from svm_widgets.kernels import Formula, Function, Linear, Precomputed
from svm_widgets.kernels.custom import as_given, as_points
from svm_widgets.variants import Decision

FORMAT = 2
_KERNELS: dict[str, Any] = {
    "formula": Formula,
    "linear": Linear,
    "precomputed": Precomputed,
    "function": Function,
}
_RECORDS: dict[str, Any] = {"_last_fit": LastFit, "calibration_": Calibration}


def to_stored(attributes: dict[str, Any]) -> dict[str, Any]:
    state = {**attributes, "_format": FORMAT}
    if kernel := state.get("_kernel"):
        kind = next(name for name, cls in _KERNELS.items() if type(kernel) is cls)
        state["_kernel"] = kind, _fields_of(kernel)
    if "_predictor" in state:
        parts = state["_predictor"] = _fields_of(state["_predictor"])
        parts.update(basis=as_given(parts["basis"]), decision=tuple(parts["decision"]))
        del parts["kernel"]
    return state | {name: state[name]._asdict() for name in _RECORDS if name in state}


def from_stored(state: dict[str, Any]) -> dict[str, Any]:
    attributes = dict(state)
    if (found := attributes.pop("_format")) > FORMAT:
        raise ValueError(
            f"This model was stored in format {found}, and this release reads up to {FORMAT}; "
            "upgrade svm-widgets."
        )
    if found == 1 and "_decision" in attributes:
        _migrate_format_1(attributes)
    if "_kernel" in attributes:
        kind, settings = attributes["_kernel"]
        attributes["_kernel"] = _KERNELS[kind](**settings)
    if parts := attributes.get("_predictor"):
        parts = parts | {
            "basis": as_points(parts["basis"]),
            "decision": Decision(*parts["decision"]),
        }
        attributes["_predictor"] = Predictor(attributes["_kernel"], **parts)
    return attributes | {
        name: record(**attributes[name]) for name, record in _RECORDS.items() if name in attributes
    }


def _fields_of(instance: Any) -> dict[str, Any]:
    return {field.name: getattr(instance, field.name) for field in fields(instance)}


def _migrate_format_1(state: dict[str, Any]) -> None:
    """Format 1 keyed its warm starts by tuples, and gave one-vs-one offsets the other sign."""
    is_pairwise, (gain, offset, spherical) = state.pop("_duels", False), state.pop("_decision")
    if "classes_" in state:
        state["_is_pairwise"] = is_pairwise
    state["_predictor"] = {
        "basis": state.pop("_basis"),
        "coefficients": state.pop("_coefficients"),
        "class_sizes": state["n_support_"] if is_pairwise else None,
        "decision": (gain, -offset if is_pairwise else offset, spherical),
        "solved_weights": [],
    }
    starts = state.pop("_starts")
    rows, _, first_caps = zip(*starts.values(), strict=True)
    state["_last_fit"] = {
        "classes": np.array(list(starts)),
        "sizes": np.array([len(each) for each in rows]),
        "rows": np.concatenate(rows),
        "first_caps": np.array(first_caps),
    }
