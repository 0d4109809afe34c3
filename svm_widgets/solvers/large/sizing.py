"""What the next block of a large problem should be: how large, and how its points are picked.

Blocks are of three kinds. The usual one holds violators from all over. Where that crawls, because
there are many free variables that depend on each other, a block holds the free points of one
neighbourhood, and Newton rounds solve it. If that too would take long, one block holds them all.

The choice follows what the blocks achieve, and counts work, never time, so that fits can be
replayed. The unit of work is about one kernel value.
"""

import math
from typing import Any

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.compiled.jit import inlined
from svm_widgets.compiled.simd import padded

SCATTERED, NEIGHBOURS, ALL_FREE = range(3)
SMALLEST, USUAL_LARGEST, LARGEST = 256, 768, 3600
NEIGHBOURHOOD = 384
FEW_MOVED = 128
ROOM_FOR_VIOLATORS, ROOM_BESIDE_NEIGHBOURS = 64, 16
# A block crawls if it takes this many steps for each point that it moves.
CRAWL = 1.5
# The work of a Cholesky factor over the cube of its size, and how many a large block may need.
FACTOR_PRICE, ROUNDS_WITH_BOUNDS = 1 / 40, 8
# For each kind: a block is solved until its violation is this share of the whole problem's.
ACCURACY = (0.2, 0.1, 0.2)

Sizing = Any
"""A NumPy record, which Python and compiled code both update."""
_FIELDS = np.dtype(
    [(name, np.intp) for name in ("kind", "size", "smallest", "largest", "is_radial")]
    + [(name, float) for name in ("breadth", "last_violation", "effort", "work", "from_violation")]
)


def first_sizing(diagonal: Floats, cache_bytes: float) -> Sizing:
    # Neighbours matter where k is a function of distance, and then K's diagonal is constant.
    n, is_radial = len(diagonal), diagonal.min() > (1 - 1e-6) * diagonal.max()
    # A block should not cost more to build than its changes cost to pass on to n points.
    smallest = min(SMALLEST, max(128, padded(n // 16, 64)))
    # A block and the factor of its Newton rounds take 16 bytes per pair of points.
    largest = max(SMALLEST, int(min(LARGEST, (cache_bytes / 16) ** 0.5)))
    counts = SCATTERED, smallest + 128, smallest, largest, is_radial
    return np.array([(*counts, 1.0, np.inf, 0.0, 0.0, 0.0)], _FIELDS)[0]


@inlined
def most_kept(sizing: Sizing) -> int:
    """How many points of one block may stay for the next."""
    if sizing["kind"] == SCATTERED:
        return sizing["size"] // 2
    room = ROOM_FOR_VIOLATORS if sizing["kind"] == ALL_FREE else ROOM_BESIDE_NEIGHBOURS
    return sizing["size"] - room


@inlined
def note(sizing: Sizing, violation: float, size: int, steps: int, moved: int, active: int) -> None:
    """Fit the next block to how much of the last one was of use."""
    sizing["effort"] = steps / max(moved, 1)
    if steps > moved or sizing["kind"] == NEIGHBOURS:  # This work is what Newton rounds save.
        sizing["work"] += size * (size + steps) + moved * active
    if sizing["kind"] == NEIGHBOURS:
        sizing["work"] += FACTOR_PRICE * moved**3
    if violation > 0.7 * sizing["last_violation"] and moved < FEW_MOVED:
        sizing["breadth"] = min(sizing["breadth"] * 1.5, 32.0)
    else:
        sizing["breadth"] = max(sizing["breadth"] / 1.5, 1.0)
    sizing["last_violation"] = violation
    if sizing["kind"] == SCATTERED:
        wanted = max(padded(3 * moved, 64), sizing["smallest"])
        sizing["size"] = min(wanted, min(USUAL_LARGEST, sizing["largest"]))


def review(sizing: Sizing, free: int, n: int, violation: float, aim: float) -> None:
    """Choose the kind of the next blocks, for a problem in which `free` of n points are free."""
    kind, neighbourhood = sizing["kind"], min(NEIGHBOURHOOD, sizing["largest"])
    if free <= (neighbourhood // 2 if kind == NEIGHBOURS else most_kept(sizing)):
        if kind != ALL_FREE:
            sizing["kind"], sizing["work"], sizing["from_violation"] = SCATTERED, 0.0, 0.0
        return
    sizing["from_violation"] = max(sizing["from_violation"], violation)
    size = min(sizing["largest"], padded(int(1.25 * free) + ROOM_FOR_VIOLATORS, 64))
    if free < size and (kind == ALL_FREE or _all_free_pays(sizing, free, n, violation, aim)):
        sizing["kind"], sizing["size"] = ALL_FREE, size
    elif not sizing["is_radial"]:
        sizing["kind"] = SCATTERED
    elif free > neighbourhood and (kind != SCATTERED or sizing["effort"] > CRAWL):
        sizing["kind"], sizing["size"] = NEIGHBOURS, neighbourhood


def _all_free_pays(sizing: Sizing, free: int, n: int, violation: float, aim: float) -> bool:
    """Whether doing without one large block has cost more than a few of its Newton rounds."""
    price = FACTOR_PRICE * free**3
    if free < 0.99 * n:
        return bool(sizing["work"] > ROUNDS_WITH_BOUNDS * price)
    # Where no variable meets a bound, one round is enough, and the pace so far foretells the rest.
    come, to_go = math.log(sizing["from_violation"] / violation), math.log(violation / aim)
    return bool(sizing["work"] > price * min(max(come / to_go, 1 / 8), 1.0))
