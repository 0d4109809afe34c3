"""One class, no labels: enclose all but a share ν of the points."""

import numpy as np

from svm_widgets.dual import Dual, Readout
from svm_widgets.errors import Advice, Unsolvable
from svm_widgets.variants.classification import HINGE, larger_nu, nu_margin
from svm_widgets.variants.geometry import BALL, HALF_SPACE, radius_squared
from svm_widgets.variants.measures import OUTSIDE
from svm_widgets.variants.variant import Sample, Variant, linear_price


def smallest_ball(sample: Sample, nu: float) -> Dual:
    n = len(sample.y)
    outside = nu * float(sample.weight.sum())
    upper, ridge = linear_price(sample.weight / outside)

    def unit(found: Readout) -> float:
        """α is one-class's divided by `outside`, so this asks for the same accuracy."""
        return radius_squared(found) / max(1.0, outside)

    return Dual(n, np.ones(n), -sample.diagonal / 2, upper, ridge, False, 1.0, unit)


def origin_inside(sample: Sample, nu: float) -> Unsolvable:
    return Unsolvable(
        f"With this kernel the origin lies inside the data, so at nu={nu:g} no plane separates "
        "the two.",
        Advice("Use svdd, which needs no origin.", {"variant": "svdd"}),
        *larger_nu(sample, nu),
    )


VARIANTS = (
    Variant(
        name="one-class",
        title="One-class SVM",
        task="novelty",
        estimator="OneClassSVM",
        parameters=("nu",),
        loss=HINGE,
        geometry=HALF_SPACE,
        measure=OUTSIDE,
        # It is ν-SVC with every label +1 and no intercept: the other class is the origin.
        dual=nu_margin,
        no_margin=origin_inside,
    ),
    Variant(
        name="svdd",
        title="SVDD",
        task="novelty",
        estimator="SVDD",
        parameters=("nu",),
        loss=HINGE,
        geometry=BALL,
        measure=OUTSIDE,
        dual=smallest_ball,
    ),
)
