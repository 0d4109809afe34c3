import pickle
import pickletools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
import skops.io
from sklearn.base import is_classifier

import svm_widgets as sw
from svm_widgets.estimators import ESTIMATORS, LINEAR_MODELS
from svm_widgets.estimators.fit_table import WarmStarts
from tests.truth import outputs

STORED = sorted(Path(__file__).parent.glob("stored/format-*.pickle"))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_models_stored_in_every_format_still_predict_the_same(path):
    for model, X, expected in pickle.loads(path.read_bytes()):
        np.testing.assert_allclose(outputs(model, X), expected, atol=1e-9)


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_stored_models_can_be_saved_again_and_keep_their_warm_start(path):
    for model, X, expected in pickle.loads(path.read_bytes()):
        again = pickle.loads(pickle.dumps(model))
        np.testing.assert_allclose(outputs(again, X), expected, atol=1e-9)
        assert len(WarmStarts(again._last_fit, again.alpha_)._starts) == np.size(again.intercept_)


@pytest.mark.parametrize("form", [np.asarray, sp.csr_matrix, pd.DataFrame])
@pytest.mark.parametrize("cls", [*ESTIMATORS.values(), *LINEAR_MODELS])
def test_skops_saves_every_estimator_and_need_trust_only_its_class(cls, form):
    X, y = form(np.random.default_rng(0).normal(size=(24, 3))), np.arange(24) % 3
    model = cls(warm_start=True)
    if is_classifier(model):
        y = np.array(["a", "b", "c"], object)[y]
    if "probability" in model.get_params():
        model.probability = True
    data = skops.io.dumps(model.fit(X, y))
    back = skops.io.loads(data, trusted=[cls, sp.csr_matrix])
    for method in ("predict", "decision_function", "predict_proba"):
        if hasattr(model, method):
            np.testing.assert_array_equal(getattr(back, method)(X), getattr(model, method)(X))
    assert np.max(back.fit(X, y).n_iter_) <= 1


def test_the_current_format_has_a_stored_example_and_names_no_inner_class():
    model = sw.NuSVC().fit([[0], [1], [2], [3]], [0, 0, 1, 1])
    state = model.__getstate__()
    assert STORED[-1].stem == f"format-{state['_format']}"
    words = {str(argument) for _, argument, _ in pickletools.genops(pickle.dumps(model))}
    assert {word for word in words if "svm_widgets" in word} == {sw.NuSVC.__module__}
    with pytest.raises(ValueError, match="upgrade svm-widgets"):
        sw.NuSVC().__setstate__({**state, "_format": 99})
