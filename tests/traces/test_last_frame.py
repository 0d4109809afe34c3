"""A large fit's last frame is in float64, whether or not the history was computed before it."""

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel

import svm_widgets as sw


@pytest.mark.parametrize("has_history", [False, True])
@pytest.mark.parametrize("model", [sw.NuSVC(gamma=0.2), sw.SVR(gamma=0.2)])
def test_the_last_frame_has_the_fitted_models_decision_values(model, has_history):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 8))
    y = X[:, 0] + rng.normal(0, 0.3, len(X))
    trace = sw.trace(model, X, y if isinstance(model, sw.SVR) else y > 0)
    assert trace.solution.travel  # The solver has used float32.
    if has_history:
        trace.history()
    fitted = trace.model
    expected = (
        rbf_kernel(X, fitted.support_vectors_, 0.2) @ fitted.dual_coef_[0] + fitted.intercept_
    )
    assert trace[-1].decision == pytest.approx(expected, abs=1e-9)
