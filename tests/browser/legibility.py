"""Finds what a reader could not read or reach in the explorer on screen."""

from pathlib import Path

from tests.browser.lab import PANEL

SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def faults(notebook):
    """A line for each text or control that is clipped, overlaps another, or misses a click."""
    notebook.settle()
    root = notebook.output.locator(".svmw").first
    root.evaluate("root => root.scrollIntoView()")
    notebook.page.mouse.move(0, 0)
    found = root.evaluate(SCRIPT)
    room = notebook.page.evaluate(
        f'{PANEL}.node.querySelector(".jp-WindowedPanel-outer").clientHeight'
    )
    height = root.locator(".svmw-stage").bounding_box()["height"]
    return found + [f"{height:.0f} px tall in a window of {room}"] * (height > room)
