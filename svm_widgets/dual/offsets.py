"""The offsets that minimise the primal objective for the current w, and the gap that remains.

They need no free support vector, and at the optimum they are the exact multipliers.
"""

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.kernels.compiler import jit

B, B_LOW, B_HIGH, MU, MU_LOW, MU_HIGH, W_SQUARED, OBJECTIVE, GAP = range(9)
KINK, WEIGHT = range(2)
TIE = 1e-12


@jit
def quantile(kinks: Floats, weights: Floats, mass: float) -> tuple[float, float]:
    """The lowest and highest level above which `mass` of the weight lies. Found by bisection."""
    low, high = np.inf, -np.inf
    for k in range(len(kinks)):
        if weights[k] > 0:
            low, high = min(low, kinks[k]), max(high, kinks[k])
    level, reached, next_below = low, 0.0, -np.inf
    while low <= high:
        level = low + (high - low) / 2
        level = level if level > low else high
        reached, next_below, next_above = 0.0, -np.inf, np.inf
        for k in range(len(kinks)):
            is_above = kinks[k] >= level
            reached += weights[k] if is_above else 0.0
            above = kinks[k] if is_above & (weights[k] > 0) else np.inf
            below = kinks[k] if (not is_above) & (weights[k] > 0) else -np.inf
            next_above = above if above < next_above else next_above
            next_below = below if below > next_below else next_below
        if low == high:
            break
        if reached >= mass * (1 - TIE):
            low = next_above
        else:
            high = next_below
    return (level if reached > mass * (1 + TIE) else next_below), level


@jit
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
    b = low + (high - low) / 2
    for _ in range(200):  # Newton's method, kept inside a shrinking bracket.
        force = stiffness = 0.0
        for k in range(len(kinks)):
            if sign[k] * (kinks[k] - b) > 0:
                force += (kinks[k] - b) / ridge[k]
                stiffness += 1 / ridge[k]
        low, high = (b, high) if force > 0 else (low, b)
        step = force / stiffness
        if not abs(step) > 1e-15 * max(abs(low), abs(high)) or high - low <= abs(step) * 1e-3:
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
    n, kinks, weights = len(g), scratch[KINK], scratch[WEIGHT]
    negative_mass = 0.0
    for k in range(len(sign)):
        pull = sign[k] * g[k if k < n else k - n]
        kinks[k] = (-linear[k] - pull) * (1.0 if total > 0 else sign[k])
        negative_mass += upper[k] if sign[k] < 0 else 0.0
        out[W_SQUARED] += alpha[k] * pull
        out[OBJECTIVE] += alpha[k] * ((pull + ridge[k] * alpha[k]) / 2 + linear[k])

    if total > 0:
        sides = 2 if balanced else 1
        for side in range(sides):
            for k in range(len(sign)):
                weights[k] = upper[k] if not balanced or (sign[k] < 0) == side else 0.0
            low, high = quantile(kinks, weights, total / sides)
            # An interval that is open below has no midpoint: ν is at its maximum.
            level = high if low == -np.inf else low + (high - low) / 2
            out[MU] += level / sides
            out[MU_LOW] += low / sides
            out[MU_HIGH] += high / sides
            if balanced:
                out[B] += (-level if side else level) / 2
                out[B_LOW] += (-high if side else low) / 2
                out[B_HIGH] += (-low if side else high) / 2
    elif balanced:
        low, high = (
            balance(kinks, sign, ridge) if ridge[0] > 0 else quantile(kinks, upper, negative_mass)
        )
        out[B_LOW], out[B_HIGH] = low, high
        out[B] = high if low == -np.inf else low + (high - low) / 2

    # Each variable's share of P + D is at least 0, so no digits cancel in the sum.
    for k in range(len(sign)):
        shortfall = kinks[k] * (1.0 if total > 0 else sign[k]) - sign[k] * out[B] - out[MU]
        slack = max(shortfall, 0.0)
        out[GAP] += alpha[k] * (slack - shortfall)
        if ridge[k] > 0:
            excess = slack - ridge[k] * alpha[k]
            out[GAP] += excess * excess / (2 * ridge[k])
        elif upper[k] < np.inf:
            out[GAP] += (upper[k] - alpha[k]) * slack
