"""On Colab, nothing may be sent between messages. Here the test plays the browser's part."""

import asyncio
import sys
from types import SimpleNamespace

import ipywidgets as widgets
import pytest

import svm_widgets as sw
from svm_widgets.widgets.toolkit import colab
from tests.widgets.inside import dashboard, session


class Kernel:
    def __init__(self):
        self.hooks, self.lost, self.is_handling = [], [], False

    def handle(self, action):
        self.is_handling = True
        result = action()
        for hook in self.hooks:
            hook()
        self.is_handling = False
        return result

    async def answer(self, explorer):
        """Send back what is asked, until no more is."""
        echo = explorer.children[-1]
        async with asyncio.timeout(120):
            while echo.answered < echo.asked[0]:
                await asyncio.sleep(echo.asked[1])
                self.handle(lambda: setattr(echo, "answered", echo.asked[0]))
        await asyncio.sleep(0.1)


@pytest.fixture
def kernel(monkeypatch):
    kernel = Kernel()
    events = SimpleNamespace(register=lambda _, hook: kernel.hooks.append(hook))
    output = SimpleNamespace(enable_custom_widget_manager=lambda: None)

    def send(widget, message, buffers=None):
        if not kernel.is_handling:
            kernel.lost.append(message)

    monkeypatch.setitem(sys.modules, "google.colab.output", output)
    monkeypatch.setattr(colab, "get_ipython", lambda: SimpleNamespace(kernel=kernel, events=events))
    monkeypatch.setattr(widgets.Widget, "_send", send)
    colab._prompted.cache_clear()
    yield kernel
    colab._prompted.cache_clear()


def test_a_background_solve_and_its_playback_are_drawn_inside_handlers(kernel):
    async def main():
        points = sw.dataset("moons", n=700)
        explorer = kernel.handle(lambda: sw.explore(*points, views=["data", "path"], speed=30))
        await kernel.answer(explorer)
        assert session(explorer).is_fitted
        assert len(dashboard(explorer).displays[0].showing) == 2
        last = session(explorer).last_step
        kernel.handle(lambda: explorer.seek(last - 12))
        kernel.handle(dashboard(explorer).transport.play.click)
        await kernel.answer(explorer)
        assert dashboard(explorer).transport.scrubber.widget.value == last
        assert not explorer.playing
        assert not kernel.lost
        explorer.close()

    asyncio.run(main())
