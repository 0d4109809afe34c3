import inspect

import numpy as np
import pytest
from sklearn import metrics, svm

import svm_widgets as sw
from svm_widgets.variants import TUNABLE
from svm_widgets.variants.spacing import Sizes


@pytest.mark.parametrize("parameter", TUNABLE.values(), ids=TUNABLE)
def test_a_parameter_allows_every_value_that_its_slider_path_and_grid_offer(parameter):
    grid = parameter.grid(3.0) if parameter.grid else []
    assert all(map(parameter.allows, [*parameter.stops(Sizes()), *parameter.path(3.0), *grid]))
    with pytest.raises(ValueError, match=parameter.name):
        parameter.check(-1.0)


@pytest.mark.parametrize("variant", sw.VARIANTS.values(), ids=sw.VARIANTS)
def test_estimators_and_explorers_start_from_scikit_learns_defaults(variant):
    theirs = {"quantile": 0.5} | svm.SVR().get_params() | svm.NuSVR().get_params()
    signature = inspect.signature(getattr(sw, variant.estimator)).parameters
    X, y = sw.dataset("sinc" if variant.task == "regression" else "separable", n=12)
    explorer = sw.explore(X, None if variant.task == "novelty" else y, model=variant.name)
    for name in (*variant.parameters, "gamma"):
        assert signature[name].default == getattr(explorer, name) == theirs[name]
    explorer.close()


def test_each_task_s_error_is_scikit_learns():
    y, f = np.random.default_rng(0).normal(size=(2, 40))
    expected = {
        "c-svc": (np.sign(y), metrics.zero_one_loss(y > 0, f > 0)),
        "svdd": (None, np.mean(f < 0)),
        "nu-svr": (y, metrics.root_mean_squared_error(y, f)),
        "quantile-svr": (y, metrics.mean_pinball_loss(y, f, alpha=0.8)),
    }
    for name, (targets, error) in expected.items():
        measure = sw.VARIANTS[name].measure
        assert measure.of(targets, measure.predict(f), {"quantile": 0.8}) == pytest.approx(error)
