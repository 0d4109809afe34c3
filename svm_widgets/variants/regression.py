"""Regression: each point has α, which pulls f up to its target, and α*, which pulls f down."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from svm_widgets.arrays import Floats
from svm_widgets.dual import Dual
from svm_widgets.variants.geometry import LEARNT_TUBE, NO_TUBE, TUBE
from svm_widgets.variants.measures import PINBALL_LOSS, RMSE
from svm_widgets.variants.variant import Loss, Sample, Variant, linear_price, squared_price


def tube(
    sample: Sample,
    C: float,
    epsilon: float,
    price: Callable[[Floats], tuple[Floats, Floats]] = linear_price,
    total: float | None = None,
) -> Dual:
    """The dual of keeping f within `epsilon` of the targets."""
    y, weight = sample.y, sample.weight
    n = len(y)
    sign = np.ones(2 * n)
    sign[n:] = -1.0
    upper, ridge = price(C * np.concatenate([weight, weight]))
    linear = np.concatenate([epsilon - y, epsilon + y])
    deviation = y - y.sum() / n
    unit = float((deviation * deviation).sum() / n) ** 0.5 or abs(float(y[0])) or 1.0
    return Dual(n, sign, linear, upper, ridge, sample.intercept, total, unit)


def squared_tube(sample: Sample, C: float, epsilon: float) -> Dual:
    return tube(sample, C, epsilon, squared_price)


def learnt_tube(sample: Sample, C: float, nu: float) -> Dual:
    return tube(sample, C, 0.0, total=C * nu * float(sample.weight.sum()))


def least_squares(sample: Sample, C: float) -> Dual:
    return squared_tube(sample, C, 0.0)


def pinball(sample: Sample, C: float, quantile: float) -> Dual:
    """A tube of no width, whose two sides have different prices and so different caps."""
    even = tube(sample, C, 0.0)
    return replace(even, upper=even.upper * np.where(even.sign > 0, quantile, 1 - quantile))


SQUARED_ERROR = Loss("squared error", power=2, two_sided=True)
EPSILON_INSENSITIVE = Loss("ε-insensitive", two_sided=True)

VARIANTS = (
    Variant(
        name="epsilon-svr",
        title="ε-SVR",
        task="regression",
        estimator="SVR",
        fixed={"loss": "epsilon_insensitive"},
        parameters=("C", "epsilon"),
        loss=EPSILON_INSENSITIVE,
        geometry=TUBE,
        measure=RMSE,
        dual=tube,
    ),
    Variant(
        name="squared-svr",
        title="Squared-loss SVR",
        task="regression",
        estimator="SVR",
        fixed={"loss": "squared_epsilon_insensitive"},
        parameters=("C", "epsilon"),
        loss=Loss("squared ε-insensitive", power=2, two_sided=True),
        geometry=TUBE,
        measure=RMSE,
        dual=squared_tube,
    ),
    Variant(
        name="nu-svr",
        title="ν-SVR",
        task="regression",
        estimator="NuSVR",
        parameters=("C", "nu"),
        loss=EPSILON_INSENSITIVE,
        geometry=LEARNT_TUBE,
        measure=RMSE,
        dual=learnt_tube,
    ),
    Variant(
        name="ls-svr",
        title="Least-squares SVR",
        task="regression",
        estimator="LSSVR",
        parameters=("C",),
        loss=SQUARED_ERROR,
        geometry=NO_TUBE,
        measure=RMSE,
        dual=least_squares,
    ),
    Variant(
        name="quantile-svr",
        title="Quantile SVR",
        task="regression",
        estimator="QuantileSVR",
        parameters=("C", "quantile"),
        loss=Loss("pinball", two_sided=True, tilt="quantile"),
        geometry=NO_TUBE,
        measure=PINBALL_LOSS,
        dual=pinball,
    ),
)
