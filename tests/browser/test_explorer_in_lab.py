import pytest

import svm_widgets as sw
from tests.browser.pointing import (
    BARS,
    BOUNDARY,
    choose,
    drawn,
    pixel,
    press,
    under_more,
    wait_for_change,
)

OPEN = "import svm_widgets as sw\nex = sw.explore({})\nex"


def test_every_variant_plays_pauses_steps_and_follows_a_slider(notebook):
    output = notebook.run(OPEN.format("speed=10"))
    for variant in sw.VARIANTS.values():
        choose(notebook, "Variant", variant.title)
        notebook.wait_until(f"ex.variant == {variant.name!r}")
        notebook.settle()
        solved = {part: drawn(notebook, part) for part in (BOUNDARY, BARS)}
        assert all(solved.values())
        press(notebook, "Play")
        notebook.wait_until("ex.playing and ex.frame.step >= 2")
        press(notebook, "Pause")
        notebook.wait_until("not ex.playing")
        step = notebook.value("ex.frame.step")
        for part, outline in solved.items():
            wait_for_change(notebook, part, outline)

        output.locator('button[title="Step"]').click()
        notebook.wait_until(f"ex.frame.step == {step + 1} or ex.frame.is_last")
        under_more(notebook, press, "Go to the fitted")
        notebook.wait_until("ex.frame.is_last")
        notebook.settle()
        output.locator(".svmw-control-gamma .noUi-handle").press("ArrowRight")
        for part, outline in solved.items():
            wait_for_change(notebook, part, outline)


def test_the_browser_leaves_values_and_the_step_as_the_cell_set_them(notebook):
    notebook.run(OPEN.format("'sinc', C=3.21, epsilon=0.123") + ".seek(2)\nex")
    notebook.execute("ex.gamma = 0.77; ex.seek(3)")
    notebook.settle()
    assert notebook.value("(ex.C, ex.epsilon, ex.gamma, ex.frame.step)") == (3.21, 0.123, 0.77, 3)
    assert notebook.output.locator(".svmw-control-C .widget-readout").inner_text() == "3.21"

    # Each of these gives the slider and the scrubber a new range along with a new value.
    notebook.execute("for C in (30, 0.1, 3000, 1, 1e5, 1e-4, 7.7): ex.C = C\nex.seek(5)")
    notebook.settle()
    assert notebook.value("(ex.C, ex.frame.step)") == (7.7, 5)


def test_a_point_lights_its_bar_and_a_bar_its_point(notebook):
    output = notebook.run(OPEN.format("'five-points'"))
    lit = 'path.line[style*="stroke: var(--svmw-selected"]'
    notebook.page.mouse.move(*pixel(notebook, 2, 2))
    wait_for_change(notebook, f".svmw-side {lit}", "")
    assert output.locator(".svmw-figures").inner_text().startswith("Point 3")

    ring = drawn(notebook, f".svmw-data-chart {lit}")
    plot = output.locator(".svmw-side .plotarea_events").first.bounding_box()
    notebook.page.mouse.move(plot["x"] + plot["width"] * 1.7 / 5.4, plot["y"] + plot["height"] - 2)
    notebook.wait_until("ex._controller.pointer.point == 1")
    wait_for_change(notebook, f".svmw-data-chart {lit}", ring)
    box = output.locator(".svmw-side .bqplot").first.bounding_box()
    notebook.page.mouse.move(box["x"] + 200, box["y"] + box["height"] + 15, steps=8)
    notebook.wait_until("ex._controller.pointer.point is None")


def test_running_the_cell_again_stops_playback_and_leaves_no_widget(notebook):
    notebook.run("None", wait_for=None)
    notebook.execute(
        "import ipywidgets; made = []; ipywidgets.Widget.on_widget_constructed(made.append)"
    )
    notebook.run(OPEN.format("speed=1"))
    press(notebook, "Play")
    notebook.wait_until("ex.playing")
    notebook.execute("old = ex; ipywidgets.Widget.on_widget_constructed(None)")
    notebook.run(OPEN.format(""))
    assert not notebook.value("old.playing")
    notebook.wait_until("all(widget.comm is None for widget in made)")

    notebook.run("old")
    assert notebook.output.locator(".svmw-data-chart .dot").count() >= notebook.value("len(old.X)")
    notebook.run("old")
    notebook.page.wait_for_timeout(1300)
    under_more(notebook, press, "Go to the fitted")
    notebook.wait_until("old.frame.is_last")


def work_by_hand(notebook):
    output = notebook.run(OPEN.format("'five-points', kernel='linear', C=10"))
    mouse = notebook.page.mouse

    under_more(notebook, press, "Go to the cold start")
    press(notebook, "Be the solver")
    notebook.wait_until("ex.frame.step == 0")
    notebook.settle()
    mouse.click(*pixel(notebook, 0, 0))
    mouse.click(*pixel(notebook, 1, 1))
    mouse.click(*pixel(notebook, 3, 3))
    output.get_by_text("You picked a pair").wait_for()
    assert notebook.value("ex.frame.alpha.tolist()") == pytest.approx([1 / 9, 0, 0, 0, 1 / 9])

    press(notebook, "Drag a point")
    under_more(notebook, press, "Go to the fitted")
    notebook.settle()
    before, end = drawn(notebook, BOUNDARY), pixel(notebook, 2.6, 2.2)
    # Off the marker, and the point keeps that distance from the pointer.
    x, y = pixel(notebook, 2, 2)
    mouse.move(x + 18, y)
    mouse.down()
    mouse.move(end[0] + 18, end[1], steps=8)
    wait_for_change(notebook, BOUNDARY, before)
    mouse.up()
    notebook.wait_until("abs(ex.X[3] - [2.6, 2.2]).max() < 0.03")

    press(notebook, "Click on the canvas to add a point of the negative")
    mouse.click(*pixel(notebook, 1, 0.5))
    notebook.wait_until("len(ex.X) == 6 and ex.y[5] == -1 and abs(ex.X[5] - [1, 0.5]).max() < 0.03")

    press(notebook, "Click a point to delete")
    notebook.settle()
    mouse.click(*pixel(notebook, 0, 2))
    notebook.wait_until("len(ex.X) == 5 and [0, 2] not in ex.X.tolist()")
    for _ in range(3):
        press(notebook, "Undo")
    notebook.wait_until("(ex.X.tolist() == sw.dataset('five-points')[0].tolist())")

    choose(notebook, "View", "Optimality (KKT)", nth=1)
    notation = output.locator(".svmw-control-notation select")
    under_more(notebook, lambda _: notation.select_option(label="λ and γ"))
    output.locator(".svmw-control-lam").wait_for()
    assert notebook.value("ex.views") == ("data", "duals", "kkt")
    press(notebook, "Play")
    notebook.wait_until("ex.frame.is_last and not ex.playing")
    assert output.locator(".svmw [role=alert]").count() == 0


def test_points_are_picked_dragged_added_and_deleted(notebook):
    work_by_hand(notebook)


def test_the_same_gestures_work_with_comms_over_subshells_in_the_dark_theme(lab):
    with lab.notebook(theme="dark", subshells=True) as notebook:
        work_by_hand(notebook)


def test_a_tooltip_goes_with_its_point_and_takes_no_click(notebook):
    output = notebook.run(OPEN.format("[[0, 0], [0.4, 0], [3, 3], [3, 2]], list('aabb')"))
    mouse, tip = notebook.page.mouse, output.locator(".svmw-data .svmw-tip")
    press(notebook, "Click a point to delete")
    notebook.settle()
    mouse.move(*pixel(notebook, 3, 2))
    tip.get_by_text("Point 3").wait_for()
    mouse.click(*pixel(notebook, 3, 2))
    notebook.wait_until("len(ex.X) == 3")
    assert not tip.is_visible()
    mouse.move(*pixel(notebook, 0, 0))
    tip.get_by_text("Point 0").wait_for()
    mouse.click(*pixel(notebook, 0.4, 0))
    notebook.wait_until("ex.X.tolist() == [[0, 0], [3, 3]]")


def test_a_finger_taps_and_drags_from_beside_a_point_and_elsewhere_scrolls(notebook):
    output = notebook.run(OPEN.format("'five-points', views=['data', 'duals', 'kkt', 'loss']"))
    tools = notebook.page.context.new_cdp_session(notebook.page)

    def stroke(x, y, down=0):
        moves = [("touchMove", y + down * k / 8) for k in range(1, 9 if down else 0)]
        for kind, at in [("touchStart", y), *moves]:
            tools.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": at}]}
            )
        tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        notebook.settle()

    top = output.bounding_box()["y"]
    x, y = pixel(notebook, 2, 2)
    stroke(x + 14, y + 10)
    assert notebook.value("ex.pinned") == 3
    stroke(x + 14, y + 10, pixel(notebook, 2, 2.5)[1] - y)
    assert notebook.value("ex.X[3].tolist()") == pytest.approx([2, 2.5], abs=0.02)
    assert output.bounding_box()["y"] == top
    stroke(*pixel(notebook, 1, 1), -150)
    assert output.bounding_box()["y"] < top
    tools.detach()


def test_a_guess_is_dragged_by_its_handle_and_the_fit_revealed(notebook):
    notebook.run(OPEN.format("'separable', kernel='linear', layers=['guess'], views=['data']"))
    mouse = notebook.page.mouse
    notebook.output.locator('.dot[style*="stroke: var(--svmw-check"]').first.hover(force=True)
    mouse.down()
    mouse.move(*pixel(notebook, -1.5, 1.5), steps=6)
    mouse.up()
    notebook.settle()
    w, b = notebook.value("ex.guess")
    assert -1.5 * w[0] + 1.5 * w[1] + b == pytest.approx(0, abs=0.05)
    assert not drawn(notebook, BOUNDARY)
    press(notebook, "Show or hide")
    wait_for_change(notebook, BOUNDARY, "")


def test_a_comparison_plays_all_its_models(notebook):
    cell = "import svm_widgets as sw\nex = sw.compare(models=['c-svc', 'squared-svc'])\nex"
    output = notebook.run(cell)
    outlines = "paths => paths.map(path => path.getAttribute('d'))"
    solved = output.locator(BOUNDARY).evaluate_all(outlines)
    press(notebook, "Play")
    notebook.wait_until("ex.playing and min(frame.step for frame in ex.frames) >= 2")
    press(notebook, "Pause")
    notebook.settle()
    assert len(solved) == 2
    assert not set(solved) & set(output.locator(BOUNDARY).evaluate_all(outlines))


def test_played_frames_come_by_courier_and_are_painted(notebook):
    output = notebook.run("import svm_widgets as sw\nex = sw.explore('spiral', solver='smo')\nex")
    notebook.execute("ex.play(); courier = ex._lifetime.dashboard.courier")
    for _ in range(2):
        notebook.wait_until("courier.parcels")
        shape = output.locator(BOUNDARY).first.get_attribute("d")
        changed = "([path, old]) => document.querySelector(path)?.getAttribute('d') !== old"
        notebook.page.wait_for_function(changed, arg=[BOUNDARY, shape], timeout=10_000)
    assert notebook.value("ex.playing")
    notebook.execute("ex.pause()")
    assert not notebook.value("courier.parcels")
