import numpy as np
import pandas as pd
import pytest
from sklearn.metrics.pairwise import rbf_kernel

import svm_widgets as sw
from tests.textbook import CASES, GAMMA, problem


@pytest.mark.parametrize(("name", "intercept"), CASES)
def test_the_terms_are_the_fitted_model_s_and_add_up_to_its_f(name, intercept):
    case = problem(name, intercept)
    model, x = case.trace.model, case.X[:1] + 0.3
    table = case.trace[-1].explain(x[0])
    f = model.predict(x) if case.task == "regression" else model.decision_function(x)
    assert table["term"].sum() == pytest.approx(f[0])
    rows = table.loc[model.support_.tolist()]
    np.testing.assert_allclose(rows["kernel"], rbf_kernel(x, case.X[model.support_], GAMMA)[0])
    np.testing.assert_allclose(rows["term"], rows["coefficient"] * rows["kernel"])
    if name != "svdd":
        np.testing.assert_allclose(rows["coefficient"], model.dual_coef_[0])
        assert table.loc["b", "term"] == pytest.approx(model.intercept_[0], abs=1e-12)


def test_a_linear_fit_far_from_the_origin_is_explained_with_the_plain_dot_product():
    # The points 999 and 1001 give α = 1/2 each, and f = x − 1000.
    frame = sw.trace(sw.SVC(kernel="linear"), [[999.0], [1001.0]], [0, 1])[-1]
    assert frame.explain([2.0])["term"].to_dict() == pytest.approx({1: 1001, 0: -999, "b": -1000})
    assert frame.trace[0].explain([2.0]).index.tolist() == ["b"]
    with pytest.raises(ValueError, match="one point at a time"):
        frame.explain([[1.0], [2.0]])


def test_a_precomputed_kernel_is_explained_from_a_row_of_kernel_values():
    case = problem("c-svc")
    frame = sw.trace(sw.SVC(C=2, kernel="precomputed", tol=1e-8), case.K, case.y)[-1]
    expected = case.trace[-1].explain(case.X[3])
    np.testing.assert_allclose(frame.explain(case.K[3]).loc[expected.index], expected, atol=1e-6)


@pytest.mark.filterwarnings("error")
def test_a_row_of_a_data_frame_is_explained_under_its_column_names():
    X, y = sw.dataset("moons")
    table = pd.DataFrame(X, columns=["a", "b"])
    trace = sw.trace(sw.SVC(), table, y)
    f = trace.model.decision_function(table)[7]
    assert trace[-1].explain(table.iloc[7])["term"].sum() == pytest.approx(f)
