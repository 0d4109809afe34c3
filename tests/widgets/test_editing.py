import numpy as np
import pytest
from sklearn import svm

import svm_widgets as sw
from svm_widgets.widgets.panels.data.points import Grab


def choose_tool(board, tool):
    board.dashboard.hands.chooser.widget.value = tool


def test_edits_refit_and_leave_the_callers_arrays_alone():
    X, y = sw.dataset("overlapping", n=20)
    labels = np.where(y > 0, "yes", "no")
    X.flags.writeable = labels.flags.writeable = False
    explorer = sw.explore(X, labels, gamma=0.5)
    explorer.add_point([0.5, 0.25], "no")
    explorer.move_point(0, [1, 1])
    explorer.set_target(1, "yes")
    explorer.remove_point(2)

    expected_X = np.vstack([[1, 1], X[1], X[3:], [0.5, 0.25]])
    expected_y = [labels[0], "yes", *labels[3:], "no"]
    assert np.array_equal(explorer.X, expected_X)
    assert explorer.y.tolist() == expected_y
    peer = svm.SVC(gamma=0.5, tol=1e-8).fit(expected_X, expected_y)
    assert explorer.frame.decision == pytest.approx(peer.decision_function(expected_X), abs=1e-4)

    for _ in range(5):
        explorer.undo()
    assert np.array_equal(explorer.X, X)
    for _ in range(5):
        explorer.redo()
    assert np.array_equal(explorer.X, expected_X)


@pytest.mark.parametrize(
    ("edit", "arguments", "message"),
    [
        ("add_point", ([1.0], 1), "2 finite numbers"),
        ("add_point", ([1.0, np.nan], 1), "2 finite numbers"),
        ("add_point", ([1.0, 1.0], "cat"), r"one of \[-1, 1\]"),
        ("move_point", (5, [0, 0]), "from 0 to 4"),
        ("remove_point", (1.5,), "whole number"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cure(edit, arguments, message):
    explorer = sw.explore("five-points")
    with pytest.raises(ValueError, match=message):
        getattr(explorer, edit)(*arguments)
    assert np.array_equal(explorer.X, sw.dataset("five-points")[0])


def test_deleting_a_point_that_is_no_support_vector_leaves_the_fit():
    explorer = sw.explore()
    X, before = explorer.X, explorer.frame.decision
    explorer.remove_point(np.flatnonzero(explorer.frame.role == "inactive")[0])
    assert explorer.model.decision_function(X) == pytest.approx(before, abs=1e-7)


def test_edited_points_survive_every_change_of_variant():
    explorer = sw.explore()
    explorer.add_point([0, 0], 1)
    X, y = explorer.X, explorer.y
    for variant in ("nu-svc", "one-class"):
        explorer.variant = variant
        assert np.array_equal(explorer.X, X)
    explorer.variant = "epsilon-svr"
    assert explorer.X.shape[1] == 1
    explorer.variant = "ls-svc"
    assert np.array_equal(explorer.X, X)
    assert np.array_equal(explorer.y, y)


def test_undo_brings_points_and_variant_back_after_a_change_of_data_set():
    explorer = sw.explore(model="nu-svc")
    explorer.remove_point(0)
    X = explorer.X
    explorer.dashboard.controls.inputs["dataset"].widget.value = "sinc"
    assert explorer.variant == "epsilon-svr"
    explorer.undo()
    assert explorer.variant == "nu-svc"
    assert np.array_equal(explorer.X, X)


def test_an_empty_canvas_fills_by_clicks():
    explorer = sw.explore(kernel="linear", C=100)
    explorer.clear()
    assert "no points" in explorer.error
    choose_tool(explorer, "add-positive")
    explorer.panel("data").on_canvas_click(1.0, 0.0)
    assert "other class" in explorer.error
    choose_tool(explorer, "add-negative")
    explorer.panel("data").on_canvas_click(-1.0, 0.0)
    assert explorer.model.coef_.ravel() == pytest.approx([1, 0])


def test_a_drag_is_one_step_of_undo_and_leaves_the_axes_still():
    explorer = sw.explore("sinc")
    panel, y = explorer.panel("data"), explorer.y
    plane, drag = panel.points.plane, Grab(3)
    for height in (0.2, 0.4, 99.0):
        panel.points.on_drag(drag, 0.5, height)
    assert (explorer.X[3, 0], explorer.y[3]) == (0.5, plane.y_range[1])
    assert panel.points.plane is plane
    explorer.undo()
    assert np.array_equal(explorer.y, y)


def test_the_form_does_all_that_the_pointer_can():
    explorer = sw.explore("five-points", kernel="linear", C=10)
    hands = explorer.dashboard.hands
    hands.form_switch.widget.value = True
    form = hands.form
    explorer.seek(0)
    form.partner.value = 4
    form.step.click()
    assert explorer.frame.by_hand

    form.row.widget.value = 4
    assert explorer.pinned == 4
    form.place[0].value = 4.0
    form.move.click()
    form.place[1].value = -1.0
    form.add.click()
    form.relabel.click()
    assert explorer.X[4:].tolist() == [[4, 3], [4, -1]]
    assert explorer.y[4:].tolist() == [1, -1]
    form.delete.click()
    assert len(explorer.X) == 5
