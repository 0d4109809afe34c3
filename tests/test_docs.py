"""The Python blocks of the README and of each page of the manual run as written."""

import re
from pathlib import Path

import pytest

from svm_widgets.widgets.base import BaseExplorer

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
TEXTS = {
    page.relative_to(ROOT).as_posix(): page.read_text("utf-8")
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}


@pytest.mark.parametrize("page", [page for page, text in TEXTS.items() if BLOCK.search(text)])
def test_a_pages_blocks_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, namespace = TEXTS[page], {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        # Blank lines in front give a traceback the page's own line numbers.
        source = "\n" * text.count("\n", 0, block.start(1)) + block[1]
        exec(compile(source, str(ROOT / page), "exec"), namespace)
    for value in namespace.values():
        if isinstance(value, BaseExplorer):
            value.close()


@pytest.mark.parametrize("page", TEXTS)
def test_a_pages_links_and_pictures_exist(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", BLOCK.sub("", TEXTS[page]))
    assert not [target for target in targets if not ((ROOT / page).parent / target).exists()]
