import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR

from svm_widgets.datasets import DATASETS, dataset, default_dataset, load
from svm_widgets.variants import VARIANTS


@pytest.mark.parametrize("name", DATASETS)
def test_every_data_set_is_repeatable_and_takes_any_size(name):
    data = load(name)
    assert data.task == DATASETS[name].task
    assert data.X.shape == (len(data.index), len(data.feature_names))
    np.testing.assert_array_equal(data.X, dataset(name)[0])
    for n in (2, 7, 101):
        X, y = dataset(name, n=n, random_state=3)
        assert len(X) == n
        assert np.isfinite(X).all()
        assert y is None or len(y) == n


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_the_default_data_set_suits_its_variant(variant):
    assert DATASETS[default_dataset(variant)].task == variant.task


@pytest.mark.parametrize(("name", "model"), [("c-svc", SVC()), ("epsilon-svr", SVR())])
def test_the_default_data_shows_all_three_roles(name, model):
    X, y = dataset(default_dataset(VARIANTS[name]))
    alpha = np.abs(model.fit(X, y).dual_coef_[0])
    assert min(len(X) - len(alpha), (alpha < 1).sum(), (alpha == 1).sum()) >= 3


def test_the_outlier_leaves_the_data_separable_but_squeezes_the_street():
    def width(name):
        X, y = dataset(name)
        model = SVC(kernel="linear", C=1e6).fit(X, y)
        assert model.score(X, y) == 1
        return 2 / np.linalg.norm(model.coef_)

    assert width("outlier") < width("separable") / 3


def test_five_points_have_the_solution_worked_by_hand():
    model = SVC(kernel="linear", C=10, tol=1e-9).fit(*dataset("five-points"))
    np.testing.assert_allclose([*model.coef_[0], *model.intercept_], [1, 1, -3], atol=1e-6)


def test_four_clean_xor_points_are_the_textbook_corners():
    model = SVC(kernel="poly", degree=2, gamma=1, coef0=1).fit(*dataset("xor", n=4, noise=0))
    np.testing.assert_allclose(np.abs(model.dual_coef_), 1 / 8, atol=1e-3)


def test_stretched_data_is_learnt_only_once_standardised():
    X, y = dataset("stretched")
    assert SVC().fit(X, y).score(X, y) < 0.7
    assert make_pipeline(StandardScaler(), SVC()).fit(X, y).score(X, y) > 0.95


def test_iris_comes_with_its_own_names():
    iris = load("iris")
    np.testing.assert_array_equal(iris.X, load_iris().data)
    assert list(iris.classes) == ["setosa", "versicolor", "virginica"]
    assert iris.feature_names[2] == "petal length (cm)"


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("moon", {}, "Did you mean 'moons'"),
        ("moons", {"n": 1.5}, "n=1.5"),
        ("moons", {"noise": -1}, "noise=-1"),
        ("iris", {"n": 151}, "n <= 150"),
        ("iris", {"noise": 0.1}, "takes no noise"),
    ],
)
def test_bad_options_are_named(name, options, message):
    with pytest.raises(ValueError, match=message):
        dataset(name, **options)
