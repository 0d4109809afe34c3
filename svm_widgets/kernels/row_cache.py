"""Keeps rows of a float32 kernel matrix, for data so wide that reading beats computing again."""

import numpy as np

from svm_widgets.arrays import Floats, Indices
from svm_widgets.compiled.jit import jit
from svm_widgets.compiled.simd import PADDING, add_to, aligned, load, padded, spread
from svm_widgets.kernels.builtin import FormulaGram
from svm_widgets.kernels.gram import Gram

STREAMS = 8  # Rows read side by side: few enough for the processor to prefetch them all.
WORTH_KEEPING = 128
"""Kernel values that need more multiplications than this are kept."""


def with_kept_rows(gram: Gram, cache_bytes: float) -> Gram:
    """`gram`, or where it pays, one that keeps the rows it computes within `cache_bytes`."""
    capacity = min(len(gram), int(cache_bytes / (4 * padded(len(gram)))))
    if isinstance(gram, FormulaGram) and gram.cost > WORTH_KEEPING and 8 * capacity >= len(gram):
        return KeptRows(gram, capacity)
    return gram


class KeptRows(Gram):
    """A point's row is kept from its first use in a product, for as long as there is room.

    The first to move are mostly the support vectors, which go on moving, so none is ever evicted.
    """

    def __init__(self, gram: FormulaGram, capacity: int) -> None:
        self.gram, self.diagonal, self.precision = gram, gram.diagonal, gram.precision
        self.rows = aligned(capacity, padded(len(gram)), np.float32)
        self.slot, self.used = np.full(len(gram), -1), 0

    def fill_block(self, rows: Indices, out: Floats) -> None:
        new = (self.slot[rows] < 0).nonzero()[0]
        computed = aligned(len(new), padded(len(new)), np.float32)
        self.gram.fill_block(rows[new], computed)
        assemble(self.rows, self.slot, rows, rows.argsort(), new, computed, out)

    def product(self, targets: Indices, sources: Indices, coefficients: Floats) -> Floats:
        new = np.sort(sources[self.slot[sources] < 0][: len(self.rows) - self.used])
        if len(new):
            self._keep(new)
        is_kept = self.slot[sources] >= 0
        total = np.zeros((1, self.rows.shape[1]))
        add_rows(self.rows, self.slot[sources[is_kept]], coefficients[is_kept], total)
        if is_kept.all():
            return total[0, targets]
        return total[0, targets] + self.gram.product(
            targets, sources[~is_kept], coefficients[~is_kept]
        )

    def _keep(self, new: Indices) -> None:
        """K is symmetric, so only the columns of points with no row yet need computing."""
        unknown = (self.slot < 0).nonzero()[0]
        rows = self.rows[self.used : self.used + len(new)]
        self.gram.fill_rows(new, unknown, rows)
        spread_out(self.rows, self.slot, new, unknown, rows)
        self.slot[new] = self.used + np.arange(len(new))
        self.used += len(new)


@jit
def spread_out(
    kept: np.ndarray, slot: Indices, new: Indices, unknown: Indices, rows: np.ndarray
) -> None:
    """Move the computed values of `rows` to their columns, and fill the rest from kept rows."""
    for r in range(len(new)):
        for k in range(len(unknown) - 1, -1, -1):
            rows[r, np.uintp(unknown[k])] = rows[r, k]
        for j in range(len(slot), rows.shape[1]):
            rows[r, j] = 0.0
    for j in range(len(slot)):
        if slot[j] >= 0:
            for r in range(len(new)):
                rows[r, j] = kept[np.uintp(slot[j]), np.uintp(new[r])]


@jit
def assemble(
    kept: np.ndarray,
    slot: Indices,
    points: Indices,
    order: Indices,
    new: Indices,
    computed: np.ndarray,
    out: Floats,
) -> None:
    """Fill a block from kept rows, which are read in `order`, and the block of the `new` points."""
    for a in range(len(points)):
        if slot[points[a]] >= 0:
            row = kept[slot[points[a]]]
            for b in order:
                out[a, np.uintp(b)] = row[np.uintp(points[np.uintp(b)])]
            for k in new:
                out[k, a] = out[a, k]
    for k in range(len(new)):
        for m in range(len(new)):
            out[new[k], np.uintp(new[m])] = computed[k, m]


@jit
def add_rows(kept: np.ndarray, slots: Indices, coefficients: Floats, total: Floats) -> None:
    for top in range(0, len(slots), STREAMS):
        for j in range(0, kept.shape[1], PADDING):
            running = spread(0, kept)
            for k in range(top, min(top + STREAMS, len(slots))):
                running += load(kept, slots[k], j) * coefficients[k]
            add_to(total, 0, j, running)
