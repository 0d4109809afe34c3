"""Whatever the units of X and y, a fit is the optimum, or is refused for a true reason."""

import numpy as np
import pytest

from tests.optimality import assert_right_or_truly_refused
from tests.truth import FORMS, model_for, problem_for

KERNELS = ("linear", "poly", "rbf")


def awkward_case(name, intercept, kernel, n, seed):
    """A model, and data with drawn units from 1e-6 to 1e9, offsets and repeated rows."""
    random = np.random.default_rng([seed, n, FORMS.index((name, intercept)), KERNELS.index(kernel)])
    X, y, _ = problem_for(name, n, d=3, seed=seed)
    if name == "hard-svc":
        X[:, 0] = y * (0.1 + np.abs(X[:, 0]))
    if random.random() < 0.4:
        rows = random.integers(random.choice([20, n // 2]), size=n)
        X, y = X[rows], None if y is None else y[rows]

    def unit(count=1):
        return 10.0 ** random.uniform(-6, 9, count)

    X = (X + random.choice([0, 0, 3, 1e2, 1e5], 3)) * unit(random.choice([1, 3]))
    settings = {"kernel": kernel, "coef0": 1.0, "degree": 2}
    settings["gamma"] = 1 / X.var(axis=0).sum() if random.random() < 0.7 else 1.0
    if name.endswith("svr"):
        size = unit()[0]
        y = (y + random.choice([0, 0, 1e3, 1e8])) * size
        follows_y = name in ("epsilon-svr", "nu-svr", "quantile-svr") and random.random() < 0.6
        settings |= {"epsilon": 0.15 * size, "C": 2 * size if follows_y else 2.0}
    return model_for(name, intercept, **settings), X, y


@pytest.mark.parametrize("n", [60, 650])
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("name", "intercept"), FORMS)
def test_a_fit_in_any_units_is_optimal_or_truly_refused(name, intercept, kernel, n):
    for seed in range(3 if n < 600 else 1):
        refusal = assert_right_or_truly_refused(*awkward_case(name, intercept, kernel, n, seed))
        if kernel == "linear" and refusal:
            assert "float64" not in refusal.cause
