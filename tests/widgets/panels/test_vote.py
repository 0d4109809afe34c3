"""The vote's bars, against scikit-learn's coefficients and kernels."""

import numpy as np
import pytest
from sklearn import svm
from sklearn.datasets import load_digits
from sklearn.metrics.pairwise import rbf_kernel

import svm_widgets as sw
from svm_widgets.datasets import load
from svm_widgets.traces.shown import Shown
from svm_widgets.viewdata.vote import image_side


def vote_of(*data, **settings):
    explorer = sw.explore(*data, views=["vote"], **settings)
    return explorer, explorer.panel("vote")


@pytest.mark.parametrize(
    ("data", "model", "reference"),
    [
        ("moons", "c-svc", svm.SVC),
        ("sinc", "epsilon-svr", svm.SVR),
        ("cloud", "one-class", svm.OneClassSVM),
    ],
)
def test_the_bars_are_libsvms_largest_terms_and_end_at_its_f(data, model, reference):
    explorer, panel = vote_of(data, model=model, gamma=2.0, tol=1e-9)
    fitted, x = reference(gamma=2.0, tol=1e-9).fit(explorer.X, explorer.y), panel.subject.x
    terms = fitted.dual_coef_[0] * rbf_kernel(x, fitted.support_vectors_, gamma=2.0)[0]
    vote = panel.vote
    order = np.argsort(-np.abs(terms))
    named, others = order[: len(vote.rows)], order[len(vote.rows) :]
    assert vote.rows == fitted.support_[named].tolist()
    expected = [*terms[named], terms[others].sum(), fitted.intercept_[0]]
    np.testing.assert_allclose(vote.terms, expected, atol=1e-3)
    np.testing.assert_allclose(vote.bars[:-1, 1], np.cumsum(expected), atol=1e-3)


@pytest.mark.parametrize("variant", sw.VARIANTS)
def test_a_pinned_points_terms_add_up_to_its_f_at_every_step(variant):
    explorer, panel = vote_of(model=variant, notation="lambda")
    explorer.pinned = 3
    rows = panel.vote.rows
    for step in (len(explorer.trace) - 1, 0, 1, len(explorer.trace) // 2):
        explorer.seek(step)
        assert panel.vote.f == pytest.approx(
            Shown(explorer.frame, panel.scene.notation).f[3], abs=1e-9
        )
        assert panel.vote.rows == rows
        assert panel.headline.endswith("at point 3")
    explorer.close()


def test_hovering_a_line_lights_its_point_and_leaves_the_subject():
    explorer, panel = vote_of("iris", classes=("versicolor", "virginica"))
    subject = panel.subject
    panel.surface.on_hover(0)
    row = explorer.trace.rows[panel.pointer.hovered]
    assert panel.vote.names[0] == f"point {row}"
    assert panel.chart.note.startswith(f"Point {row} adds")
    assert panel.subject is subject
    panel.surface.on_click(0, 0.0, 0.0)
    assert explorer.pinned == panel.subject.row == row


def test_images_are_told_from_other_rows_of_a_square_length():
    X, y = load_digits(return_X_y=True)
    rng = np.random.default_rng(0)
    assert image_side(load(X, y)) == image_side(load(5 - X, y)) == 8
    assert image_side(load(X[:, rng.permutation(64)], y)) is None
    assert image_side(load(rng.standard_normal(X.shape).cumsum(axis=1), y)) is None
