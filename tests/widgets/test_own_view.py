"""A lecturer's own view gets all that ours do."""

import bqplot as bq
import ipywidgets as widgets
import numpy as np
import pytest

import svm_widgets as sw
from tests.widgets.inside import dashboard


class Weights(sw.View):
    def build(self):
        scales = {"x": bq.LinearScale(), "y": bq.LinearScale()}
        self.dots = bq.Scatter(scales=scales, colors=["#123456"])
        self.spare = widgets.Button()
        self.lit = None
        self.link(self.dots)
        self.show(bq.Figure(marks=[self.dots], axes=[bq.Axis(scale=scales["x"], label="mine")]))

    def draw(self, scene):
        self.dots.x, self.dots.y = scene.current.decision, scene.current.alpha
        self.headline = f"at step {scene.current.step}"

    def highlight(self, point):
        self.lit = point


def test_it_follows_the_settings_and_the_transport():
    explorer = sw.explore(views=["data", Weights])
    explorer.C = 7
    explorer.seek(3)
    panel = explorer.panel(Weights)
    assert panel is explorer.panel("Weights")
    assert np.array_equal(panel.dots.y, explorer.trace[3].alpha)
    assert dashboard(explorer).slots[0].headline.value == "at step 3"


def test_it_shares_the_hover_and_the_pin():
    explorer = sw.explore(views=["data", Weights])
    panel = explorer.panel(Weights)
    explorer.pinned = 4
    assert panel.lit == 4
    panel.dots.set_state({"hovered_point": 9})
    assert dashboard(explorer).displays[0].figures.value.startswith("Point 9")


def test_it_stays_in_the_chooser_after_another_has_taken_its_place():
    explorer = sw.explore(views=["data", Weights])
    chooser = dashboard(explorer).slots[0].chooser.widget
    chooser.value = "kkt"
    assert chooser.options[-2:] == (("── Your own ──", "Your own"), ("Weights", Weights))
    chooser.label = "Weights"
    assert explorer.views == ("data", Weights)


def test_it_is_saved_with_the_others_and_compared(tmp_path):
    both = sw.compare(models=["c-svc", "nu-svc"], views=["data", Weights])
    assert np.array_equal(both.panel(Weights, 1).dots.y, both.frames[1].alpha)
    assert "#123456" in both.save(tmp_path / "both.svg").read_text("utf-8")


def test_generated_code_rebuilds_it():
    exec(sw.explore(views=["data", Weights]).to_code(), names := {"Weights": Weights})
    assert names["ex"].views[1].__name__ == "Weights"


def test_it_is_freed_with_the_explorer():
    opened = []
    widgets.Widget.on_widget_constructed(opened.append)
    try:
        sw.explore(views=[Weights]).close()
    finally:
        widgets.Widget.on_widget_constructed(None)
    assert any(isinstance(widget, bq.Scatter) for widget in opened)
    assert [widget for widget in opened if widget.comm is not None] == []


def test_a_class_that_is_no_view_is_refused():
    with pytest.raises(ValueError, match=r"subclass of sw\.View"):
        sw.explore(views=[dict])
