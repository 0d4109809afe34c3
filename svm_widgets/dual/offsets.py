"""The offsets that minimise the primal objective for the current w, and the gap that remains.

They need no free support vector, and at the optimum they are the exact multipliers.
"""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.compiled.jit import inlined, jit

B, B_LOW, B_HIGH, MU, W_SQUARED, OBJECTIVE, GAP = range(7)
KINK, VALUE, WEIGHT = range(3)
TIE = 1e-12


@inlined
def quantile(
    values: Floats, weights: Floats, count: int, mass: float, floor: float, ceiling: float
) -> tuple[float, float]:
    """The lowest and highest level above which `mass` of the weight lies.

    Halves the range of the first `count` values, from `floor` to `ceiling`, until one is left. It
    overwrites them on the way.
    """
    reached, next_below, kept = 0.0, -np.inf, 0
    for k in range(count):
        value, weight = values[k], weights[k]
        reached += weight if value > ceiling else 0.0
        lower = value if value < floor else -np.inf
        next_below = lower if lower > next_below else next_below
        values[kept], weights[kept] = value, weight
        kept += (floor <= value) & (value <= ceiling)
    count = kept
    while True:
        low, high = np.inf, -np.inf
        for k in range(count):
            low = values[k] if values[k] < low else low
            high = values[k] if values[k] > high else high
        middle = low + (high - low) / 2
        middle = middle if middle > low else high
        above, below = reached, next_below
        for k in range(count):
            above += weights[k] if values[k] >= middle else 0.0
            lower = values[k] if values[k] < middle else -np.inf
            below = lower if lower > below else below
        if not low < middle < np.inf:
            return (high if above > mass * (1 + TIE) else next_below), high
        keeps_upper = above >= mass * (1 - TIE)
        if keeps_upper:
            next_below = below
        else:
            reached = above
        kept = 0
        for k in range(count):
            value = values[k]
            values[kept], weights[kept] = value, weights[k]
            kept += (value >= middle) == keeps_upper
        count = kept


@inlined
def balance(kinks: Floats, sign: Floats, ridge: Floats) -> tuple[float, float]:
    """The lowest and highest b at which springs balance, if each pulls b one way to its kink."""
    high, low = -np.inf, np.inf
    for k in range(len(kinks)):
        if sign[k] > 0:
            high = max(high, kinks[k])
        else:
            low = min(low, kinks[k])
    if high <= low:
        return high, low
    b, noise = low + (high - low) / 2, 1e-15 * max(abs(low), abs(high))
    for _ in range(200):  # Newton's method, kept inside a shrinking bracket.
        force = stiffness = 0.0
        for k in range(len(kinks)):
            if sign[k] * (kinks[k] - b) > 0:
                force += (kinks[k] - b) / ridge[k]
                stiffness += 1 / ridge[k]
        low, high = (b, high) if force > 0 else (low, b)
        step = force / stiffness
        if not abs(step) > noise or high - low <= abs(step) * 1e-3:
            break
        b = b + step if low < b + step < high else low + (high - low) / 2
    return b, b


@jit
def summarise(
    sign: Floats,
    linear: Floats,
    upper: Floats,
    ridge: Floats,
    balanced: bool,
    total: float,
    alpha: Floats,
    g: Floats,
    scratch: Floats,
    out: Floats,
) -> None:
    """Fill `out`, which starts as zeros. A `total` of 0 stands for none."""
    n, kinks, values, weights = len(g), scratch[KINK], scratch[VALUE], scratch[WEIGHT]
    negative_mass = w_squared = objective = gap = 0.0
    for k in range(len(sign)):
        pull = sign[k] * g[k if k < n else k - n]
        kinks[k] = (-linear[k] - pull) * (1.0 if total > 0 else sign[k])
        negative_mass += upper[k] if sign[k] < 0 else 0.0
        w_squared += alpha[k] * pull
        objective += alpha[k] * ((pull + ridge[k] * alpha[k]) / 2 + linear[k])

    # With both equalities each sign has its own level, μ + b or μ - b.
    sides = balanced + (total > 0)
    for side in range(sides):
        if ridge[0] > 0:
            low, high = balance(kinks, sign, ridge)
        else:
            # The level lies between the two variables that violate the KKT conditions most.
            mass = total / sides if total > 0 else negative_mass
            crumb = TIE * mass / len(sign)  # A variable this near to a bound is at it.
            count, lowest_above, highest_below = 0, np.inf, -np.inf
            for k in range(len(sign)):
                values[count], weights[count] = kinks[k], upper[k]
                belongs = (sides == 1) | ((sign[k] < 0) == side)
                count += belongs
                is_flipped = (total == 0) & (sign[k] < 0)
                is_used, has_room = alpha[k] > crumb, alpha[k] < upper[k] - crumb
                above = kinks[k] if belongs & (has_room if is_flipped else is_used) else np.inf
                below = kinks[k] if belongs & (is_used if is_flipped else has_room) else -np.inf
                lowest_above = above if above < lowest_above else lowest_above
                highest_below = below if below > highest_below else highest_below
            floor, ceiling = min(lowest_above, highest_below), max(lowest_above, highest_below)
            low, high = quantile(values, weights, count, mass, floor, ceiling)
        # An interval that is open below has no midpoint: ν is at its maximum.
        level = high if low == -np.inf else low + (high - low) / 2
        if total > 0:
            out[MU] += level / sides
        if balanced:
            out[B] += (-level if side else level) / sides
            out[B_LOW] += (-high if side else low) / sides
            out[B_HIGH] += (-low if side else high) / sides

    # Each variable's share of P + D is at least 0, so no digits cancel in the sum.
    for k in range(len(sign)):
        shortfall = kinks[k] * (1.0 if total > 0 else sign[k]) - sign[k] * out[B] - out[MU]
        slack = max(shortfall, 0.0)
        gap += alpha[k] * (slack - shortfall)
        if ridge[k] > 0:
            excess = slack - ridge[k] * alpha[k]
            gap += excess * excess / (2 * ridge[k])
        elif upper[k] < np.inf:
            gap += (upper[k] - alpha[k]) * slack
    out[W_SQUARED], out[OBJECTIVE], out[GAP] = w_squared, objective, gap
