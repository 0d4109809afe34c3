"""Kernel values, a tile at a time: the one place where any built-in kernel is computed.

Each kernel is profile(scale · metric(x, z) + term(x) + term(z)). A panel holds a few
target points, transposed, so that a feature of all of them is one load. A tile holds that panel's
values against a few source points, and is used up while it is still in the first cache.

Dense sources are taken four at a time, against a panel of one strip. Sparse ones are taken one at
a time, since their lengths differ, against a panel of one wide strip.
"""

from typing import Any, NamedTuple

import numpy as np

from svm_widgets.compiled.jit import inlined, jit
from svm_widgets.compiled.simd import (
    absolute,
    add_to,
    exp2,
    item,
    lanes_of,
    load,
    load_wide,
    maximum,
    spread,
    store,
    transpose,
)
from svm_widgets.compiled.team import THREADS, Team, disband, gather, next_piece, this_call

DOT, SQUARED_DISTANCE, MANHATTAN = range(3)
POWER, EXP2, TANH = range(3)
TILE_ROWS = 32
PANEL = TILE_ROWS + 1
PIECES_PER_THREAD = 16
# What is noted for each row of a sparse panel.
FEATURE, MARK = range(2)

Array = np.ndarray
Rows = tuple[Array, Array, Array]
"""The points' values (all in one row, if sparse), their terms, and which points to take."""
Pattern = tuple[Array, Array]
"""Where each sparse point starts among the values, and each value's feature. Empty if dense."""
Index = tuple[Array, Array]
"""Each feature's slot, which is its row in a sparse panel, and the notes on each slot."""
Sums = tuple[Array, Array, Array, Array]
"""Coefficients, where each group of sources but the last ends, outputs, and the result.

Row k of the coefficients, over the sources of group g, adds to row outputs[g, k] of the result.
"""


class Form(NamedTuple):
    """A kernel as the tile loop takes it."""

    metric: int
    profile: int
    scale: float
    shift: float = 0.0
    """Each point's term has half of it."""
    degree: int = 1


@inlined
def distance(metric: int, difference: Any) -> Any:
    return absolute(difference) if metric == MANHATTAN else difference * difference


@inlined
def four_of(rows: Array, first: int) -> tuple[int, int, int, int]:
    """rows[first : first + 4], going on with the last."""
    last = len(rows) - 1
    a, b = item(rows, min(first, last)), item(rows, min(first + 1, last))
    return a, b, item(rows, min(first + 2, last)), item(rows, min(first + 3, last))


@inlined
def pack_dense(X: Array, n_features: int, terms: Array, rows: Array, tile: Array) -> None:
    """Put these points' terms in the row after the tile, and their features in the panel."""
    for lane in range(0, tile.shape[1], 4):
        four = four_of(rows, lane)
        for k in range(4):
            tile[TILE_ROWS, lane + k] = item(terms, four[k])
            for feature in range(n_features if n_features < 4 else 0):
                tile[PANEL + feature, lane + k] = item(X, four[k] * n_features + feature)
        for feature in range(0, n_features if n_features >= 4 else 0, 4):
            left = min(feature, n_features - 4)
            transpose(X, four, left, tile, PANEL + left, lane)


@inlined
def dense_metric(metric: int, scale: float, panel: Array, sources: Rows, tile: Array) -> None:
    """Fill the tile four rows at a time, so that each load of the panel is used four times."""
    (X, terms, rows), lanes = sources, lanes_of(tile)
    width, own, factor = X.shape[1], load(tile, TILE_ROWS, 0), spread(scale, tile)
    for j in range(0, len(rows), 4):
        a, b, c, d = four_of(rows, j)
        sum_a = sum_b = sum_c = sum_d = spread(0, tile)
        for feature in range(width):
            x = load(panel, 0, feature * lanes)
            z_a, z_b = item(X, a * width + feature), item(X, b * width + feature)
            z_c, z_d = item(X, c * width + feature), item(X, d * width + feature)
            if metric == DOT:
                sum_a += x * z_a
                sum_b += x * z_b
                sum_c += x * z_c
                sum_d += x * z_d
            else:
                sum_a += distance(metric, x - z_a)
                sum_b += distance(metric, x - z_b)
                sum_c += distance(metric, x - z_c)
                sum_d += distance(metric, x - z_d)
        store(tile, 0, j * lanes, sum_a * factor + (own + item(terms, a)))
        store(tile, 0, (j + 1) * lanes, sum_b * factor + (own + item(terms, b)))
        store(tile, 0, (j + 2) * lanes, sum_c * factor + (own + item(terms, c)))
        store(tile, 0, (j + 3) * lanes, sum_d * factor + (own + item(terms, d)))


@inlined
def pack_sparse(values: Array, pattern: Pattern, rows: Array, panel: Array, index: Index) -> int:
    """Give each feature that these rows use a row of the panel; row 0 stays zero for the rest.

    Returns how many rows that takes.
    """
    (starts, features), (slots, notes), used = pattern, index, 1
    for lane in range(len(rows)):
        # Unsigned indices spare Numba's test for a negative one.
        for k in range(np.uintp(starts[rows[lane]]), np.uintp(starts[rows[lane] + 1])):
            feature = features[k]
            if slots[feature] == 0:
                slots[feature], notes[FEATURE, used] = used, feature
                store(panel, used, 0, load_wide(panel, 0, 0))
                used += 1
            panel[slots[feature], lane] = values[0, k]
    return used


@inlined
def sparse_metric(
    form: Form,
    panel: Array,
    used: int,
    index: Index,
    sources: Rows,
    pattern: Pattern,
    tile: Array,
) -> None:
    (values, terms, rows), (starts, features), (slots, notes) = sources, pattern, index
    for j in range(len(rows)):
        row = np.uintp(rows[j])
        first, end = np.uintp(starts[row]), np.uintp(starts[row + np.uintp(1)])
        running, metric = load_wide(panel, 0, 0), form.metric
        if metric == DOT:
            for k in range(first, end):
                running += load_wide(panel, slots[features[k]], 0) * values[0, k]
        else:
            for k in range(first, end):
                slot = slots[features[k]]
                running += distance(metric, load_wide(panel, slot, 0) - values[0, k])
                notes[MARK, slot] = 1
            for other in range(1, used):
                if notes[MARK, other] == 0:
                    running += distance(metric, load_wide(panel, other, 0))
                notes[MARK, other] = 0
        store(tile, j, 0, running * form.scale + (load_wide(tile, TILE_ROWS, 0) + terms[row]))


@inlined
def apply_profile(form: Form, tile: Array, height: int) -> None:
    """Turn the tile's first rows into kernel values, reading them as one long row."""
    size = height * tile.shape[1]
    if form.profile == EXP2:
        for k in range(0, size, lanes_of(tile)):
            store(tile, 0, k, exp2(load(tile, 0, k)))
        return
    for k in range(0, size, lanes_of(tile)):
        value = t = load(tile, 0, k)
        if form.profile == TANH:  # With t in units of -1 / (2 ln 2).
            value = 2 / (1 + exp2(0 - maximum(0 - t, -100))) - 1
        for _ in range(1, form.degree):
            value *= t
        store(tile, 0, k, value)


@inlined
def weighted_sum(tile: Array, lane: int, weights: Array) -> Any:
    """Over the tile's rows, for one strip. Four running sums hide each other's latency."""
    a = b = c = d = spread(0, tile)
    for j in range(0, len(weights) - 3, 4):
        a += load(tile, j, lane) * item(weights, j)
        b += load(tile, j + 1, lane) * item(weights, j + 1)
        c += load(tile, j + 2, lane) * item(weights, j + 2)
        d += load(tile, j + 3, lane) * item(weights, j + 3)
    for j in range(len(weights) & ~3, len(weights)):
        a += load(tile, j, lane) * item(weights, j)
    return (a + b) + (c + d)


@inlined
def mirror(tile: Array, height: int, count: int, block: Array, left: int) -> None:
    """Copy tile[:height, :count], transposed, to the block. The height is a multiple of four."""
    for lane in range(0, count - 3, 4):
        for j in range(0, height, 4):
            transpose(tile, (j, j + 1, j + 2, j + 3), lane, block, lane, left + j)
    for lane in range(count & ~3, count):
        for j in range(height):
            block[lane, left + j] = tile[j, lane]


@jit
def fill(
    form: Form,
    targets: Rows,
    sources: Rows,
    sparse: tuple[Pattern, Pattern, Array, Array] | None,
    sums: Sums,
    block: Array,
    is_symmetric: bool,
    start: int,
    stop: int,
    scratch: Array,
    team: Team,
    seat: int,
) -> None:
    """Compute columns start:stop of the sums over K[sources, targets], or with none, of that block.

    A symmetric block, whose sources are its targets, is computed on one side of its diagonal.
    `sparse` has the targets' pattern, the sources', and each seat's index. Where it is None, Numba
    compiles only the dense branches. `scratch` has each seat's tile, one row of terms, and panel.
    """
    gather(team, seat, this_call())
    (X, terms, rows), (coefficients, ends, outputs, out) = targets, sums
    tile, panel = scratch[seat], scratch[seat, PANEL:]
    lanes, strip = tile.shape[1], lanes_of(tile)
    size = lanes * (1 + (stop - start) // (lanes * PIECES_PER_THREAD * team[1][THREADS]))
    if sparse is not None:
        index = sparse[2][seat], sparse[3][seat]
    first = end = used = 0
    while True:
        if first == end:
            first = start + size * next_piece(team)
            end = first + size
        count = min(lanes, stop - first)
        if count <= 0:
            break
        own = rows[first : first + count]
        if sparse is not None and len(sparse[0][0]):
            used = pack_sparse(X, sparse[0], own, panel, index)
        pack_dense(X, 0 if used else X.shape[1], terms, own, tile)
        for k in range(len(out)):
            for column in range(first, first + count, strip):
                store(out, k, column, spread(0, tile))

        top = 0
        for group in range(len(outputs)):
            bottom = ends[group] if group < len(ends) else len(sources[2])
            bottom = first + count if is_symmetric else bottom
            while top < bottom:
                height = min(TILE_ROWS, bottom - top)
                batch = sources[0], sources[1], sources[2][top : top + height]
                if sparse is not None and used:
                    sparse_metric(form, panel, used, index, batch, sparse[1], tile)
                elif form.metric == DOT:  # As a constant, it takes a branch out of the loop.
                    dense_metric(DOT, form.scale, panel, batch, tile)
                elif form.metric == SQUARED_DISTANCE:
                    dense_metric(SQUARED_DISTANCE, form.scale, panel, batch, tile)
                else:
                    dense_metric(MANHATTAN, form.scale, panel, batch, tile)
                apply_profile(form, tile, height)
                for lane in range(0, count, strip):
                    for j in range(0 if len(out) else height):
                        store(block, top + j, first + lane, load(tile, j, lane))
                    for k in range(outputs.shape[1]):
                        part = weighted_sum(tile, lane, coefficients[k, top : top + height])
                        add_to(out, outputs[group, k], first + lane, part)
                if is_symmetric:
                    mirror(tile, min(height, first - top), count, block[first:], top)
                top += height

        if sparse is not None:
            slots, notes = index
            for slot in range(1, used):
                slots[notes[FEATURE, slot]] = 0
        first += lanes
    disband(team, seat)


class SmallJobs(NamedTuple):
    """What compiled code needs to compute a float32 kernel by itself, up to `most` values a job."""

    most: int
    per_thread: int
    form: Form
    values: Array
    terms: Array
    sparse: Any
    scratch: Array
    team: Team
    no_ends: Array
    one_output: Array
    no_output: Array


@inlined
def fill_if_small(
    jobs: SmallJobs,
    targets: Array,
    sources: Array,
    coefficients: Array,
    out: Array,
    block: Array,
) -> bool:
    """`fill` for compiled callers: one sum, or a symmetric block. Says whether it took the job."""
    size = len(targets) * len(sources)
    if size > jobs.most:
        return False
    jobs.team[1][THREADS] = min(len(jobs.scratch), 1 + size // jobs.per_thread)
    fill(
        jobs.form,
        (jobs.values, jobs.terms, targets),
        (jobs.values, jobs.terms, sources),
        jobs.sparse,
        (coefficients, jobs.no_ends, jobs.one_output if len(out) else jobs.no_output, out),
        block,
        len(out) == 0,
        np.intp(0),
        len(targets),
        jobs.scratch,
        jobs.team,
        np.intp(0),
    )
    return True
