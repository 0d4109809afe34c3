"""The lift, the vote and the error curve by mouse, in a real JupyterLab."""

from tests.browser.pointing import open_explorer, pixel
from tests.browser.test_tuning_in_lab import place, slot


def test_the_lift_turns_and_the_vote_follows_the_probe_and_a_picked_point(notebook):
    open_explorer(notebook, "'moons', views=['data', 'lift', 'vote']")
    lift, vote, mouse = slot(notebook), slot(notebook, 1), notebook.page.mouse
    mouse.move(*place(lift, 0.2, 0.5))
    mouse.down()
    mouse.move(*place(lift, 0.45, 0.5), steps=5)
    mouse.up()
    notebook.wait_until("abs(ex.panel('lift').turn.value - 85) <= 2")

    mouse.move(*pixel(notebook, *notebook.value("ex.panel('vote').subject.features.tolist()")))
    mouse.down()
    mouse.move(*pixel(notebook, -2.0, 1.0), steps=5)
    mouse.up()
    notebook.wait_until("ex.probe and abs(ex.probe[0] + 2) < 0.03")
    notebook.settle()
    f = notebook.value("f'{ex.model.decision_function([ex.probe])[0]:.3g}'").replace("-", "−")
    vote.get_by_text(f"Why f = {f} at the probe").wait_for()

    top = notebook.value("int(ex.panel('lift').places[:, 1].argmax())")
    mouse.click(*place(lift, *notebook.value(f"ex.panel('lift').places[{top}].tolist()")))
    lift.get_by_text("above the plane").wait_for()
    vote.get_by_text(f"at point {top}").wait_for()


def test_the_curve_gives_its_numbers_under_the_pointer_and_a_click_sets_the_model(notebook):
    open_explorer(notebook, "'overlapping', views=['data', 'curve']")
    view, mouse = slot(notebook), notebook.page.mouse
    view.get_by_text("leave-one-out").wait_for()
    notebook.settle()
    mouse.move(*place(view, 0.6, 0.3))
    view.locator(".svmw-tip").get_by_text("cross-validated").wait_for()
    mouse.click(*place(view, 0.6, 0.3))
    notebook.wait_until("ex.C == 10")
