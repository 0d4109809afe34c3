"""Kernel values, a tile at a time: the one place where any built-in kernel is computed.

Each kernel is profile(scale · (metric(x, z) + term(x) + term(z)) + shift). A panel holds one strip
of target points, transposed, so that a feature of all of them is one load. A tile holds that
panel's values against a few source points, and is used up while it is still in the first cache.
"""

from typing import Any

import numpy as np

from svm_widgets.compiled.jit import borrowed, inlined, jit
from svm_widgets.compiled.simd import absolute, add_to, exp2, load, maximum, spread, store

DOT, SQUARED_DISTANCE, MANHATTAN = range(3)
POWER, EXP2, TANH = range(3)
TILE_ROWS = 32

Array = np.ndarray
Csr = tuple[Array, Array, Array]
SmallJobs = tuple[int, tuple[int, int, float, float, int], Array, Array, Array, Array, Array]
"""The most values that `fill_if_small` may compute, and what it needs for dense float32 points."""


@inlined
def dense_metric(metric: int, panel: Array, X: Array, rows: Array, tile: Array) -> None:
    """Fill the tile four rows at a time, so that each load of the panel is used four times."""
    last = len(rows) - 1
    for j in range(0, len(rows), 4):
        a, b, c = rows[j], rows[min(j + 1, last)], rows[min(j + 2, last)]
        d = rows[min(j + 3, last)]
        sum_a = sum_b = sum_c = sum_d = spread(0, tile)
        if metric == DOT:
            for feature in range(X.shape[1]):
                x = load(panel, feature, 0)
                sum_a += x * X[a, feature]
                sum_b += x * X[b, feature]
                sum_c += x * X[c, feature]
                sum_d += x * X[d, feature]
        else:
            for feature in range(X.shape[1]):
                x = load(panel, feature, 0)
                sum_a += distance(metric, x - X[a, feature])
                sum_b += distance(metric, x - X[b, feature])
                sum_c += distance(metric, x - X[c, feature])
                sum_d += distance(metric, x - X[d, feature])
        store(tile, j, 0, sum_a)
        store(tile, j + 1, 0, sum_b)
        store(tile, j + 2, 0, sum_c)
        store(tile, j + 3, 0, sum_d)


@inlined
def distance(metric: int, difference: Any) -> Any:
    return absolute(difference) if metric == MANHATTAN else difference * difference


@inlined
def pack_sparse(X: Csr, rows: Array, panel: Array, slots: Array) -> int:
    """Give each feature that these rows use a row of the panel; row 0 stays zero for the rest.

    slots[0] maps features to panel rows, and slots[1] back. Returns the rows used.
    """
    starts, features, values = X
    used = 1
    store(panel, 0, 0, spread(0, panel))
    for lane in range(len(rows)):
        for k in range(starts[rows[lane]], starts[rows[lane] + 1]):
            if slots[0, features[k]] == 0:
                slots[0, features[k]], slots[1, used] = used, features[k]
                store(panel, used, 0, spread(0, panel))
                used += 1
            panel[slots[0, features[k]], lane] = values[k]
    return used


@inlined
def sparse_metric(
    metric: int, panel: Array, used: int, slots: Array, X: Csr, rows: Array, tile: Array
) -> None:
    starts, features, values = X
    for j in range(len(rows)):
        # Unsigned indices spare Numba's test for a negative one.
        first, end = np.uintp(starts[rows[j]]), np.uintp(starts[rows[j] + 1])
        running = spread(0, tile)
        if metric == DOT:
            for k in range(first, end):
                running += load(panel, slots[0, np.uintp(features[k])], 0) * values[k]
        else:
            for k in range(first, end):
                slot = slots[0, features[k]]
                running += distance(metric, load(panel, slot, 0) - values[k])
                slots[2, slot] = 1
            for slot in range(1, used):
                if slots[2, slot] == 0:
                    running += distance(metric, load(panel, slot, 0))
                slots[2, slot] = 0
        store(tile, j, 0, running)


@jit
def fill(
    metric: int,
    profile: int,
    scale: float,
    shift: float,
    degree: int,
    dense_targets: Array | None,
    sparse_targets: Csr | None,
    target_terms: Array,
    targets: Array,
    dense_sources: Array | None,
    sparse_sources: Csr | None,
    source_terms: Array,
    sources: Array,
    coefficients: Array,
    out: Array,
    start: int,
    stop: int,
    panel: Array,
    tile: Array,
    slots: Array,
) -> None:
    """Compute columns start:stop of coefficients @ K[sources, targets], and add them to `out`.

    Given no rows of coefficients, store K[sources, targets] itself. Numba compiles only the dense
    or only the sparse branches, since the other's arguments are None.
    """
    sources, panel, tile = borrowed(sources), borrowed(panel), borrowed(tile)
    lanes = panel.shape[1]
    for first in range(start, stop, lanes):
        rows = targets[first : min(first + lanes, stop)]
        used = 0
        if dense_targets is not None:
            for lane in range(lanes):
                row = rows[min(lane, len(rows) - 1)]
                for feature in range(dense_targets.shape[1]):
                    panel[feature, lane] = dense_targets[row, feature]
        if sparse_targets is not None:
            used = pack_sparse(sparse_targets, rows, panel, slots)
        for lane in range(lanes):
            tile[0, lane] = target_terms[rows[min(lane, len(rows) - 1)]]
        terms = load(tile, 0, 0)

        for top in range(0, len(sources), TILE_ROWS):
            batch = sources[top : top + TILE_ROWS]
            if dense_sources is not None:
                dense_metric(metric, panel, borrowed(dense_sources), batch, tile)
            if sparse_sources is not None:
                sparse_metric(metric, panel, used, slots, sparse_sources, batch, tile)
            for j in range(len(batch)):
                t = (load(tile, j, 0) + (terms + source_terms[batch[j]])) * scale + shift
                if profile == EXP2:
                    value = exp2(t)
                elif profile == TANH:  # With t in units of -1 / (2 ln 2).
                    value = 2 / (1 + exp2(0 - maximum(0 - t, -100))) - 1
                else:
                    value = spread(1, tile)
                    for _ in range(degree):
                        value *= t
                store(tile, j, 0, value)
            if len(coefficients) == 0:
                for j in range(len(batch)):
                    store(out, top + j, first, load(tile, j, 0))
            for k in range(len(coefficients)):
                running = spread(0, tile)
                for j in range(len(batch)):
                    running += load(tile, j, 0) * coefficients[k, top + j]
                add_to(out, k, first, running)

        if sparse_targets is not None:
            for slot in range(1, used):
                slots[0, slots[1, slot]] = 0


@inlined
def fill_if_small(
    jobs: SmallJobs, targets: Array, sources: Array, coefficients: Array, out: Array
) -> bool:
    """`fill` for compiled callers, into an `out` of any content. Says whether it took the job."""
    most, (metric, profile, scale, shift, degree), X, terms, panel, tile, slots = jobs
    if len(targets) * len(sources) > most:
        return False
    for k in range(len(coefficients)):
        for i in range(len(targets)):
            out[k, i] = 0.0
    fill(
        metric,
        profile,
        scale,
        shift,
        degree,
        X,
        None,
        terms,
        targets,
        X,
        None,
        terms,
        sources,
        coefficients,
        out,
        np.intp(0),
        len(targets),
        panel,
        tile,
        slots,
    )
    return True
