import pickle

import numpy as np
import pandas as pd
import pytest

import svm_widgets as sw
from tests.truth import outputs

SIZES = np.array([2, 9, 3, 5, 1, 8, 6, 4, 7, 12, 10, 11])
WORDS = ["x" * size for size in SIZES]
FORMS = {
    "list of texts": (WORDS, lambda A: list(map(len, A))),
    "array of texts": (np.array(WORDS), lambda A: np.char.str_len(A)),
    "series": (pd.Series(WORDS, index=SIZES), lambda A: A.str.len()),
    "ragged lists": ([[0] * size for size in SIZES], lambda A: [a.count(0) for a in A]),
    "dicts": ([{"size": size} for size in SIZES], lambda A: [a["size"] for a in A]),
    "indices": (np.arange(12)[:, None], lambda A: SIZES[A[:, 0]]),
    "images": (SIZES[:, None, None] * np.ones((1, 2, 2)), lambda A: A[:, 1, 1]),
    "table": (pd.DataFrame({"word": WORDS, "size": SIZES, "gap": np.nan}), lambda A: A["size"]),
}


class BySize:
    def __init__(self, form):
        self.form = form

    def __call__(self, A, B):
        given, size = FORMS[self.form]
        assert type(A) is type(B) is type(given)
        return np.exp(-0.1 * np.subtract.outer(np.array(size(A)), np.array(size(B))) ** 2)


@pytest.mark.parametrize("cache_size", [200, 1e-4])
@pytest.mark.parametrize("cls", [sw.SVC, sw.SVR, sw.SVDD])
@pytest.mark.parametrize("form", FORMS)
def test_a_kernel_function_gets_points_as_they_were_given(form, cls, cache_size):
    X, y, weight = FORMS[form][0], SIZES // 5, np.arange(12) > 0
    expected = outputs(cls(gamma=0.1).fit(SIZES[:, None], y, weight), SIZES[:, None])
    model = cls(kernel=BySize(form), cache_size=cache_size).fit(X, y, weight)
    np.testing.assert_allclose(outputs(model, X), expected, atol=1e-8)
    np.testing.assert_allclose(outputs(pickle.loads(pickle.dumps(model)), X), expected, atol=1e-8)


@pytest.mark.parametrize("form", ["ragged lists", "table"])
def test_such_points_can_be_traced_and_searched(form):
    X, y, model = FORMS[form][0], SIZES > 6, sw.SVC(kernel=BySize(form))
    trace = sw.trace(model, X, y)
    np.testing.assert_allclose(trace[-1].decision, model.fit(X, y).decision_function(X), atol=1e-9)
    assert trace.history().gap[-1] < 1e-9
    searches = [
        sw.search(each, points, y, {"C": [0.1, 10]}, cv=2).cv_results_["mean_test_score"]
        for each, points in ((model, X), (sw.SVC(gamma=0.1), SIZES[:, None]))
    ]
    np.testing.assert_allclose(*searches)
