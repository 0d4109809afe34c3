"""How large the next block of a large problem should be, and how widely to pick its points."""

from svm_widgets.kernels.strips import padded

SMALLEST, USUAL_LARGEST, LARGEST = 256, 768, 2560
FEW_MOVED = 128
ROOM_FOR_VIOLATORS = 64


class Sizing:
    """Follows what the blocks achieve. It counts work, never time, so that fits can be replayed."""

    def __init__(self, n: int, cache_bytes: float) -> None:
        # A block should not cost more to build than its changes cost to pass on to n points.
        self.smallest = min(SMALLEST, max(128, padded(n // 16, 64)))
        self.size, self.breadth, self.holds_all_free = self.smallest + 128, 1.0, False
        # A block and the factor of its Newton rounds take 16 bytes per pair of points.
        self.largest = max(SMALLEST, min(LARGEST, int((cache_bytes / 16) ** 0.5)))
        self._last_violation, self._work = float("inf"), 0.0

    @property
    def most_kept(self) -> int:
        """How many free points of one block may stay for the next."""
        return self.size - ROOM_FOR_VIOLATORS if self.holds_all_free else self.size // 2

    def note(self, violation: float, size: int, steps: int, moved: int, active: int) -> None:
        """Fit the next block to how much of the last one was of use."""
        self._work += size * (size + 2 * steps) + moved * active
        is_stalled, self._last_violation = violation > 0.7 * self._last_violation, violation
        if is_stalled and moved < FEW_MOVED:
            self.breadth = min(self.breadth * 1.5, 32.0)
        else:
            self.breadth = max(self.breadth / 1.5, 1.0)
        if not self.holds_all_free:
            self.size = min(max(padded(3 * moved, 64), self.smallest), USUAL_LARGEST, self.largest)

    def grows_for(self, free: int) -> bool:
        """Make room for all free variables, without which Newton rounds cannot be decisive, once
        doing without has cost more than a few such rounds. Give that up if they outgrow it.
        """
        if free <= self.most_kept:
            if not self.holds_all_free:
                self._work = 0.0
            return False
        size = min(self.largest, padded(int(1.25 * free) + ROOM_FOR_VIOLATORS, 64))
        self.holds_all_free = free < size and self._work > free**3 / 5
        if self.holds_all_free:
            self.size = max(self.size, size)
        return self.holds_all_free
