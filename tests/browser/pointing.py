"""Find the parts of an explorer on the page, and use the mouse on them."""

BOUNDARY = '.svmw-data-chart path.line[style*="stroke-width: 3;"][style*="svmw-ink"]'
BARS = '.svmw-side path.line[style*="fill: var(--svmw-positive"]'


def open_explorer(notebook, arguments):
    return notebook.run(f"import svm_widgets as sw\nex = sw.explore({arguments})\nex")


def drawn(notebook, selector):
    """The outline of the first path that matches."""
    paths = notebook.output.locator(selector)
    return paths.evaluate_all("paths => paths[0]?.getAttribute('d') ?? ''")


def wait_for_change(notebook, selector, old):
    notebook.page.wait_for_function(
        "([selector, old]) => (document.querySelector(selector)?.getAttribute('d') ?? '') !== old",
        arg=[selector, old],
        timeout=15_000,
    )


def press(notebook, title):
    notebook.output.locator(f'button[title^="{title}"]').first.click()


def under_more(notebook, action, *args):
    """Use a control that is behind More, and close that again."""
    more = notebook.output.locator(".svmw-more-button")
    more.click()
    action(notebook, *args)
    more.click()


def choose(notebook, title, option, nth=0):
    notebook.output.locator(
        f'.widget-dropdown:has([title="{title}"]), .widget-dropdown[title="{title}"]'
    ).nth(nth).locator("select").select_option(label=option)


def pixel(notebook, x, y):
    """Where on the page the place (x, y) of the data view is, for an explorer named `ex`."""
    (left, right), (bottom, top) = notebook.value(
        "(lambda plane: (plane.x_range, plane.y_range))(ex.panel('data').canvas.plane)"
    )
    box = notebook.output.locator(".svmw-data-chart .plotarea_events").first.bounding_box()
    return (
        box["x"] + box["width"] * (x - left) / (right - left),
        box["y"] + box["height"] * (top - y) / (top - bottom),
    )
