"""Classification: each point's α pushes f towards its label, y = ±1."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from svm_widgets.dual import Dual, Readout
from svm_widgets.errors import Advice, Unsolvable
from svm_widgets.variants.geometry import HARD_MARGIN, LEARNT_MARGIN, NO_TUBE, UNIT_MARGIN, rho
from svm_widgets.variants.measures import MISCLASSIFIED
from svm_widgets.variants.regression import SQUARED_ERROR, least_squares
from svm_widgets.variants.variant import Loss, Sample, Variant, linear_price, squared_price


def soft_margin(sample: Sample, C: float) -> Dual:
    n = len(sample.y)
    return Dual(n, sample.y, np.full(n, -1.0), *linear_price(C * sample.weight), sample.intercept)


def squared_margin(sample: Sample, C: float) -> Dual:
    n = len(sample.y)
    return Dual(n, sample.y, np.full(n, -1.0), *squared_price(C * sample.weight), sample.intercept)


def learnt_margin(
    sample: Sample, cap: np.ndarray, total: float, unit: Callable[[Readout], float] = rho
) -> Dual:
    """The shortest w among weighted sums of the points, with weights that add up to `total`."""
    n = len(sample.y)
    upper, ridge = linear_price(cap)
    return Dual(
        n, sample.y, np.zeros(n), upper, ridge, sample.intercept, total, unit, needs_margin=True
    )


def hard_margin(sample: Sample) -> Dual:
    """The nearest points of the two convex hulls, which stay bounded if the hulls overlap."""
    # The textbook's violation adds up those of the two classes, so each gets half of `tol`.
    return learnt_margin(sample, np.full(len(sample.y), np.inf), 2.0, lambda found: rho(found) / 2)


def largest_nu(sample: Sample) -> float:
    """With an intercept, each class must supply half of the total of α."""
    if not sample.intercept:
        return 1.0
    lighter = min(sample.weight[sample.y > 0].sum(), sample.weight[sample.y < 0].sum())
    return float(2 * lighter / sample.weight.sum())


def nu_margin(sample: Sample, nu: float) -> Dual:
    limit = largest_nu(sample)
    if nu > limit * (1 + 1e-12):
        sizes = sorted(sample.weight[side].sum() for side in (sample.y > 0, sample.y < 0))
        noun = "of {:g} and {:g} points" if np.all(sample.weight == 1) else "weighing {:g} and {:g}"
        most = _rounded_down(limit)
        raise Unsolvable(
            f"nu={nu:g} is too large for classes {noun.format(*sizes)}.",
            Advice(f"Use nu <= {most:g}.", {"nu": most}),
        )
    return learnt_margin(sample, sample.weight, min(nu, limit) * float(sample.weight.sum()))


def _rounded_down(limit: float) -> float:
    """To four digits, so that the value in a message works."""
    digits = 10 ** (3 - math.floor(math.log10(limit)))
    return math.floor(limit * digits + 1e-9) / digits


def larger_nu(sample: Sample, nu: float) -> Iterator[Advice]:
    most = _rounded_down(largest_nu(sample))
    if nu < (halfway := round((nu + most) / 2, 2)) < most:
        yield Advice(f"Use a larger nu, such as {halfway:g}.", {"nu": halfway})
    if nu < most:
        yield Advice(f"The largest is nu={most:g}.", {"nu": most})


def not_separable(_: Sample) -> Unsolvable:
    return Unsolvable(
        "The classes are not separable with this kernel, so no hard margin exists.",
        Advice("Use a finite C (c-svc).", {"variant": "c-svc"}),
    )


def too_much_overlap(sample: Sample, nu: float) -> Unsolvable:
    return Unsolvable(
        f"The classes overlap too much for nu={nu:g}, so the margin shrinks to nothing.",
        *larger_nu(sample, nu),
        Advice("Use c-svc, which always has an answer.", {"variant": "c-svc"}),
    )


HINGE = Loss("hinge")

VARIANTS = (
    Variant(
        name="hard-svc",
        title="Hard-margin SVC",
        task="classification",
        estimator="SVC",
        fixed={"C": math.inf},
        parameters=(),
        loss=Loss("hard margin", hard=True),
        geometry=HARD_MARGIN,
        measure=MISCLASSIFIED,
        without_slack="hard-svc",
        example="separable",
        dual=hard_margin,
        divides_by_rho=True,
        no_margin=not_separable,
    ),
    Variant(
        name="c-svc",
        title="C-SVC",
        task="classification",
        estimator="SVC",
        fixed={"loss": "hinge"},
        parameters=("C",),
        loss=HINGE,
        geometry=UNIT_MARGIN,
        measure=MISCLASSIFIED,
        without_slack="hard-svc",
        dual=soft_margin,
    ),
    Variant(
        name="squared-svc",
        title="Squared-hinge SVC",
        task="classification",
        estimator="SVC",
        fixed={"loss": "squared_hinge"},
        parameters=("C",),
        loss=Loss("squared hinge", power=2),
        geometry=UNIT_MARGIN,
        measure=MISCLASSIFIED,
        without_slack="hard-svc",
        dual=squared_margin,
    ),
    Variant(
        name="nu-svc",
        title="ν-SVC",
        task="classification",
        estimator="NuSVC",
        parameters=("nu",),
        loss=HINGE,
        geometry=LEARNT_MARGIN,
        measure=MISCLASSIFIED,
        dual=nu_margin,
        divides_by_rho=True,
        no_margin=too_much_overlap,
    ),
    Variant(
        name="ls-svc",
        title="Least-squares SVC",
        task="classification",
        estimator="LSSVC",
        parameters=("C",),
        loss=SQUARED_ERROR,
        geometry=NO_TUBE,
        measure=MISCLASSIFIED,
        dual=least_squares,
    ),
)
