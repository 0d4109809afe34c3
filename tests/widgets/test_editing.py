import asyncio

import numpy as np
import pandas as pd
import pytest
from sklearn import svm

import svm_widgets as sw
from tests.widgets.inside import control, dashboard
from tests.widgets.picture import click, drag, hover, row_target


def choose_tool(board, tool):
    dashboard(board).tools.chooser.widget.value = tool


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
    control(explorer, "dataset").value = "sinc"
    assert explorer.variant == "epsilon-svr"
    explorer.undo()
    assert explorer.variant == "nu-svc"
    assert np.array_equal(explorer.X, X)


def test_an_empty_canvas_fills_by_clicks():
    explorer = sw.explore(kernel="linear", C=100)
    explorer.clear()
    assert "no points" in explorer.error
    choose_tool(explorer, "add-positive")
    click(explorer.panel("data"), place=(1.0, 0.0))
    assert "other class" in explorer.error
    choose_tool(explorer, "add-negative")
    click(explorer.panel("data"), place=(-1.0, 0.0))
    assert explorer.model.coef_.ravel() == pytest.approx([1, 0])


def test_a_drag_is_one_step_of_undo_and_leaves_the_axes_still():
    explorer = sw.explore(views=["data"])
    panel, X = explorer.panel("data"), explorer.X
    window = panel.canvas.plane
    corner = window.middle + 0.49 * window.size
    drag(panel, row_target(panel, 3), (0.5, 0.2), tuple(corner))
    assert explorer.X[3] == pytest.approx(corner)
    assert panel.canvas.plane is window
    explorer.undo()
    assert np.array_equal(explorer.X, X)
    assert panel.canvas.plane is window


def test_a_drag_in_a_regression_moves_the_target():
    explorer = sw.explore("sinc")
    drag(explorer.panel("data"), row_target(explorer.panel("data"), 3), (0.5, 0.25))
    assert (explorer.X[3, 0], explorer.y[3]) == (0.5, 0.25)


@pytest.mark.parametrize("axes", ["auto", "exact"])
def test_clicks_that_waited_for_a_cell_each_delete_the_point_that_was_clicked(axes):
    async def main():
        explorer = sw.explore("overlapping", axes=axes)
        choose_tool(explorer, "delete")
        before, panel = explorer.X, explorer.panel("data")
        for target in [row_target(panel, row) for row in (4, 4, 5, 59)]:
            click(panel, target)
        assert np.array_equal(explorer.X, np.delete(before, [4, 5, 59], axis=0))

    asyncio.run(main())


def test_a_drag_that_waited_behind_a_deletion_moves_the_point_that_was_grabbed():
    async def main():
        explorer = sw.explore("overlapping")
        expected, panel = explorer.X, explorer.panel("data")
        deleted, grabbed = row_target(panel, 0), row_target(panel, 1)
        explorer.remove_point(0)
        drag(panel, deleted, (1.0, 1.0))
        drag(panel, grabbed, (0.125, 0.25))
        expected[1] = 0.125, 0.25
        assert np.array_equal(explorer.X, expected[1:])

    asyncio.run(main())


def test_a_click_beside_a_point_adds_one_with_that_tool_and_otherwise_pins_it():
    explorer = sw.explore("five-points")
    panel = explorer.panel("data")
    click(panel, row_target(panel, 3), (2.05, 2.0))
    assert (explorer.pinned, len(explorer.X)) == (3, 5)
    choose_tool(explorer, "add-negative")
    click(panel, row_target(panel, 3), (2.05, 2.0))
    assert (explorer.X[5].tolist(), explorer.y[5]) == ([2.05, 2.0], -1)


def test_a_pick_outlasts_a_miss_and_a_redraw_but_not_the_caption_that_asks_for_its_partner():
    explorer = sw.explore("five-points", kernel="linear", C=10)
    panel = explorer.panel("data")
    explorer.seek(0)
    choose_tool(explorer, "pick")
    click(panel, row_target(panel, 1))
    explorer.seek(0)
    click(panel, row_target(panel, 0))
    click(panel)
    explorer.notation = "alpha"
    assert "partner" in explorer.caption
    click(panel, row_target(panel, 4))
    assert explorer.frame.alpha == pytest.approx([1 / 9, 0, 0, 0, 1 / 9])


def test_a_tooltip_is_in_the_users_words_and_goes_with_its_point():
    table = pd.DataFrame({"<age>": [31.5, 40, 52, 60], "town": list("xyxy"), "sick": list("nnyy")})
    explorer = sw.explore(table, "sick", axes="components")
    panel = explorer.panel("data")
    target = row_target(panel, 0)
    assert "&lt;age&gt;</td><td>31.5" in hover(panel, target)
    assert "town</td><td>x" in hover(panel, target)
    explorer.remove_point(0)
    assert hover(panel, target) == ""


def test_one_click_leads_from_an_exact_picture_to_a_slice_that_takes_drags():
    explorer = sw.explore("iris", axes="exact")
    panel = explorer.panel("data")

    def movable():
        return np.frombuffer(panel.gestures.surface.targets).reshape(-1, 5)[:, 2]

    assert not movable().any()
    dashboard(explorer).tools.slice.click()
    assert explorer.axes == "components"
    assert movable().all()


def test_the_form_does_all_that_the_pointer_can():
    explorer = sw.explore("five-points", kernel="linear", C=10)
    tools = dashboard(explorer).tools
    tools.form_switch.widget.value = True
    form = tools.form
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
