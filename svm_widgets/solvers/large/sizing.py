"""How large the next block of a large problem should be, and how widely to pick its points.

It follows what the blocks achieve, and counts work, never time, so that fits can be replayed.
"""

from typing import Any

import numpy as np

from svm_widgets.compiled.jit import inlined
from svm_widgets.compiled.simd import padded

SMALLEST, USUAL_LARGEST, LARGEST = 256, 768, 2560
FEW_MOVED = 128
ROOM_FOR_VIOLATORS = 64

Sizing = Any
"""A NumPy record, which Python and compiled code both update."""
_FIELDS = np.dtype(
    [(name, np.intp) for name in ("size", "smallest", "largest", "holds_all_free")]
    + [(name, float) for name in ("breadth", "last_violation", "work")]
)


def first_sizing(n: int, cache_bytes: float) -> Sizing:
    # A block should not cost more to build than its changes cost to pass on to n points.
    smallest = min(SMALLEST, max(128, padded(n // 16, 64)))
    # A block and the factor of its Newton rounds take 16 bytes per pair of points.
    largest = max(SMALLEST, int(min(LARGEST, (cache_bytes / 16) ** 0.5)))
    return np.array([(smallest + 128, smallest, largest, False, 1.0, np.inf, 0.0)], _FIELDS)[0]


@inlined
def most_kept(sizing: Sizing) -> int:
    """How many free points of one block may stay for the next."""
    return sizing["size"] - ROOM_FOR_VIOLATORS if sizing["holds_all_free"] else sizing["size"] // 2


@inlined
def note(sizing: Sizing, violation: float, size: int, steps: int, moved: int, active: int) -> None:
    """Fit the next block to how much of the last one was of use."""
    if steps > moved:  # Points that are moved again and again are what Newton rounds cure.
        sizing["work"] += size * (size + 2 * steps) + moved * active
    if violation > 0.7 * sizing["last_violation"] and moved < FEW_MOVED:
        sizing["breadth"] = min(sizing["breadth"] * 1.5, 32.0)
    else:
        sizing["breadth"] = max(sizing["breadth"] / 1.5, 1.0)
    sizing["last_violation"] = violation
    if not sizing["holds_all_free"]:
        wanted = max(padded(3 * moved, 64), sizing["smallest"])
        sizing["size"] = min(wanted, min(USUAL_LARGEST, sizing["largest"]))


def grows_for(sizing: Sizing, free: int) -> bool:
    """Make room for all free variables, without which Newton rounds cannot be decisive, once
    doing without has cost more than a few such rounds. Give that up if they outgrow it.
    """
    if free <= most_kept(sizing):
        if not sizing["holds_all_free"]:
            sizing["work"] = 0.0
        return False
    size = min(sizing["largest"], padded(int(1.25 * free) + ROOM_FOR_VIOLATORS, 64))
    sizing["holds_all_free"] = grows = bool(free < size and sizing["work"] > free**3 / 5)
    if grows:
        sizing["size"] = max(sizing["size"], size)
    return grows
