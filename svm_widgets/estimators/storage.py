"""What a pickle holds: plain values only, so that it outlives changes to the classes inside."""

from typing import Any

from svm_widgets.kernels import Formula, Function, Linear, Precomputed
from svm_widgets.variants import Decision

FORMAT = 1
_KERNELS: dict[str, Any] = {
    "formula": Formula,
    "linear": Linear,
    "precomputed": Precomputed,
    "function": Function,
}


def to_stored(attributes: dict[str, Any]) -> dict[str, Any]:
    state = {**attributes, "_format": FORMAT}
    if kernel := state.get("_kernel"):
        kind = next(name for name, cls in _KERNELS.items() if type(kernel) is cls)
        state["_kernel"] = kind, dict(vars(kernel))
    if "_decision" in state:
        state["_decision"] = tuple(state["_decision"])
    return state


def from_stored(state: dict[str, Any]) -> dict[str, Any]:
    attributes = dict(state)
    if (found := attributes.pop("_format")) > FORMAT:
        raise ValueError(
            f"This model was stored in format {found}, and this release reads up to {FORMAT}; "
            "upgrade svm-widgets."
        )
    if "_kernel" in attributes:
        kind, settings = attributes["_kernel"]
        attributes["_kernel"] = _KERNELS[kind](**settings)
    if "_decision" in attributes:
        attributes["_decision"] = Decision(*attributes["_decision"])
    return attributes
