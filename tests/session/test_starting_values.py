"""Settings that the user has not chosen suit the data, and made-up data can be drawn again."""

import numpy as np
import pytest

import svm_widgets as sw
from svm_widgets.session.settings import Settings
from tests.widgets.inside import session


def test_poly_starts_as_a_full_quadratic_on_made_up_data_alone():
    explorer = sw.explore("rings")
    explorer.kernel = "poly"
    assert (explorer.degree, explorer.coef0) == (2, 1)
    assert explorer.model.score(explorer.X, explorer.y) == 1
    explorer.kernel = "sigmoid"
    assert explorer.coef0 == 0
    assert sw.explore(explorer.X, explorer.y, kernel="poly").degree == 3
    assert sw.explore("rings", model=sw.SVC(kernel="poly")).degree == 3


def test_a_chosen_value_stays():
    explorer = sw.explore("rings", degree=3, gamma=0.5)
    explorer.kernel = "poly"
    explorer.load("iris")
    assert (explorer.degree, explorer.gamma, explorer.coef0) == (3, 0.5, 0)


def test_settings_in_a_targets_units_do_not_carry_over_to_another_scale():
    explorer = sw.explore("diabetes", epsilon=29, C=100)
    explorer.load("sinc")
    assert (explorer.epsilon, explorer.C, explorer.gamma) == (0.1, 1, 0.5)
    explorer.epsilon = 0.2
    explorer.load("line")
    assert explorer.epsilon == 0.2


def test_made_up_data_is_drawn_again_and_undo_brings_it_back():
    explorer = sw.explore("moons", n=30, noise=0.4)
    assert np.array_equal(explorer.X, sw.dataset("moons", 30, 0.4)[0])
    explorer.seed = 2
    assert np.array_equal(explorer.X, sw.dataset("moons", 30, 0.4, 2)[0])
    explorer.undo()
    assert np.array_equal(explorer.X, sw.dataset("moons", 30, 0.4)[0])


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (sw.dataset("moons"), {"n": 10}, "for the data sets in sw.DATASETS"),
        (["moons"], {"seed": -1}, "from 0 up"),
        (["iris"], {"noise": 0.1}, "takes no noise"),
    ],
)
def test_a_sample_that_cannot_be_drawn_is_refused(data, options, message):
    with pytest.raises(ValueError, match=message):
        sw.explore(*data, **options)


def test_views_of_many_fits_keep_smo_but_not_a_teaching_solver():
    solvers = [Settings().changed(solver=s).quick_model().solver for s in ("smo", "frank-wolfe")]
    assert solvers == ["smo", "auto"]


def test_lam_reads_as_it_was_set():
    assert [Settings().changed(lam=lam).lam for lam in (49, 0.3, 1 / 3)] == [49, 0.3, 1 / 3]


def test_gamma_has_its_value_even_without_a_fit():
    X, y = sw.dataset("unbalanced")
    experiment = session(sw.explore(1000 * X, y, "nu-svc", nu=0.9)).experiments[0]
    assert experiment.trace is None
    assert experiment.value_of("gamma") == pytest.approx(1 / (2 * (1000 * X).var()))


def test_the_catalogue_prints_on_a_windows_console():
    assert b"<NamedData 'moons': classification>" in repr(sw.DATASETS).encode("cp1252")
