import ipywidgets as widgets
import pytest

from svm_widgets.widgets.toolkit import theme
from svm_widgets.widgets.toolkit.courier import Courier


@pytest.fixture
def sent(monkeypatch):
    """A function that gives the state in each message since its last call."""
    states = []
    monkeypatch.setattr(widgets.Widget, "_send", lambda _, message, buffers: states.append(message))
    return lambda: [states.pop(0)["state"] for _ in list(states)]


def draw(courier, labels, text, is_moving):
    with courier.frame(is_moving):
        for label in labels:
            theme.put(label, value=text)


def test_a_moving_frame_is_one_message_and_is_sent_again_once_the_picture_rests(sent):
    courier, labels = Courier(is_ready=True), [widgets.Label(), widgets.Label()]
    sent()
    draw(courier, labels, "a", is_moving=True)
    assert sent() == [{"parcels": [(label.model_id, {"value": "a"}) for label in labels]}]
    draw(courier, labels[:1], "b", is_moving=False)
    assert sent() == [{"value": "a"}, {"value": "a"}, {"parcels": ()}, {"value": "b"}]


def test_until_the_browser_is_ready_each_change_has_its_own_message(sent):
    courier = Courier()
    sent()
    draw(courier, [widgets.Label(), widgets.Label()], "a", is_moving=True)
    assert sent() == [{"asked": 1}, {"value": "a"}, {"value": "a"}]
