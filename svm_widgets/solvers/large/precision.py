"""Lets a large solve use float32 kernel values, without letting them decide the answer."""

import numpy as np

from svm_widgets.arrays import Floats, Indices, support_of
from svm_widgets.dual import Dual
from svm_widgets.kernels import Gram
from svm_widgets.kernels.row_cache import with_kept_rows
from svm_widgets.solvers.block.table import Table, squared_size

# The share of the threshold that is left for float32 error.
ROOM_FOR_ERROR = 0.1
# Recomputing all points near the margin is cheap up to here, and makes the offsets exact.
MOST_CHECKED_ANYWAY, SPOT_CHECKS = 512, 64


def rough_for(dual: Dual, gram: Gram) -> Gram | None:
    """The float32 matrix, unless its errors could outweigh the ridge that bounds the variables."""
    rough = gram.rough
    if rough is not None and dual.squared:
        noise = rough.error * float(np.abs(gram.diagonal).sum()) ** 0.5
        return rough if (noise < dual.ridge[: dual.n_points]).all() else None
    return rough


class Precision:
    """`gram` is the matrix to work with: the rough one until that gets in the way."""

    def __init__(
        self, table: Table, exact: Gram, rough: Gram | None, travel: float, cache_bytes: float
    ) -> None:
        self.table, self.exact, self.rough = table, exact, rough
        self.gram = exact if self.rough is None else with_kept_rows(self.rough, cache_bytes)
        self.caution = 5.0
        self.travel = travel
        """The float32 work that has gone into g: the sum of ‖change in β · norms‖²."""
        self.unchecked = np.full(table.n, self.rough is not None)
        """The points whose g holds float32 error."""

    def aim(self, threshold: float) -> float:
        return threshold if self.gram is self.exact else threshold * (1 - ROOM_FOR_ERROR)

    def note(self, travel: float) -> None:
        if travel and self.gram is not self.exact:
            self.travel += travel
            self.unchecked.fill(True)

    def _error_scale(self) -> float:
        """Times the rough matrix's `error`, a generous estimate of that in an unchecked g."""
        return self.caution * max(self.travel, squared_size(self.table.cells)) ** 0.5

    def is_in_the_way(self, violation: float, is_crawling: bool) -> bool:
        """Steps work until they drown in the error. Newton rounds fail well before that."""
        if self.rough is None or self.gram is self.exact:
            return False
        return (
            violation < (10 if is_crawling else 1 / 3) * self._error_scale() * self.rough.mean_error
        )

    def check(self, scores: Floats, violation: float, threshold: float) -> bool:
        """Recompute g wherever its error could hide a violation. Says whether there was any."""
        allowed, has_checked = ROOM_FOR_ERROR * threshold / 2, False
        is_calibrated = False
        while self.rough is not None and self.unchecked.any():
            errors = self._error_scale() * self.rough.error
            chosen = (self.unchecked & (scores + errors > -violation)).nonzero()[0]
            is_sample = len(chosen) > MOST_CHECKED_ANYWAY and not is_calibrated
            if is_sample:
                chosen = chosen[:: len(chosen) // SPOT_CHECKS].copy()  # Strides would recompile.
            elif is_calibrated and violation <= threshold - 2 * allowed:
                chosen = chosen[errors[chosen] > allowed]
            has_checked |= len(chosen) > 0
            surprise = float((self.recompute(chosen) / (errors[chosen] + 1e-300)).max(initial=0.0))
            if not is_sample and surprise <= 1:
                break
            # The estimate is too high where kernel values are small, and too low where repeated
            # rows make rounding errors add up.
            self.caution *= max(4 * surprise, 0.1)
            is_calibrated |= is_sample
        return has_checked

    def recompute(self, points: Indices) -> Floats:
        """Put float64 values in g, and return the errors that were there."""
        beta = self.table.beta()
        support = support_of(beta)
        exact = self.exact.product(points, support, beta[support])
        errors = np.abs(exact - self.table.g[points])
        self.table.g[points], self.unchecked[points] = exact, False
        return errors
