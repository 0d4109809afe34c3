import os
from pathlib import Path

import pytest

from tests.browser.lab import find_chromium, open_lab


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.browser)
    # Playwright keeps an event loop running in this thread, which other tests must not meet.
    items.sort(key=lambda item: item.get_closest_marker("browser") is not None)


@pytest.fixture(scope="session")
def lab():
    """One JupyterLab and one Chromium for all browser tests."""
    if find_chromium() is None:
        reason = "the browser tests need Chromium on PATH"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason)
    with open_lab() as running:
        yield running


@pytest.fixture(scope="session")
def shared_notebook(lab):
    with lab.notebook() as opened:
        # Each still costs a second in a process of its own. Their test has another notebook.
        opened.execute("from svm_widgets.export import still; still.QUIET_SECONDS = 3600")
        yield opened


@pytest.fixture
def notebook(shared_notebook):
    """A notebook whose kernel has served earlier tests. A console error fails the test."""
    shared_notebook.page.bring_to_front()
    yield shared_notebook
    errors = shared_notebook.errors[:]
    shared_notebook.errors.clear()
    assert not errors, "\n".join(errors)
