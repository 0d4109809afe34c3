"""The layout that docs/architecture.md describes."""

import ast
import graphlib
import re
from collections import Counter
from pathlib import Path

import ipywidgets as widgets
import pytest

import svm_widgets as sw
from svm_widgets.widgets.comparison import Comparison

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "svm_widgets"
TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text("utf-8")
    )
    for path in PACKAGE.rglob("*.py")
}
MANUAL = (ROOT / "docs" / "architecture.md").read_text("utf-8")
LAYERS = ["errors", "arrays", *re.findall(r"^\| `(\w+)/` \|", MANUAL, re.MULTILINE)]


def imports(nodes):
    """The package's modules that these statements import."""
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("svm_widgets"):
            for name in node.names:
                part = f"{node.module}.{name.name}"
                yield part if part in TREES else node.module


def layer(module):
    return LAYERS.index(module.split(".")[1])


def test_imports_point_only_up_the_manuals_table():
    wrong = [
        f"{module} imports {imported}"
        for module, tree in TREES.items()
        for imported in imports(ast.walk(tree))
        if "." in module and "." in imported and layer(imported) > layer(module)
    ]
    assert wrong == []


def test_no_files_import_each_other_when_they_load():
    graphlib.TopologicalSorter(
        {module: set(imports(tree.body)) for module, tree in TREES.items()}
    ).prepare()  # It raises, with the loop.


def test_the_toolkit_knows_no_explorer_and_a_view_only_its_host():
    allowed = {"toolkit": ("toolkit",), "panels": ("toolkit", "panels")}
    wrong = [
        f"{module} imports {imported}"
        for folder, others in allowed.items()
        for module, tree in TREES.items()
        for imported in imports(ast.walk(tree))
        if module.startswith(f"svm_widgets.widgets.{folder}")
        and imported.startswith("svm_widgets.widgets.")
        and imported.split(".")[2] not in others
    ]
    assert wrong == []


def test_no_two_classes_share_a_name():
    nodes = (node for tree in TREES.values() for node in ast.walk(tree))
    counts = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in counts.items() if count > 1] == []


@pytest.mark.parametrize("view", sw.VIEWS)
def test_a_views_numbers_and_its_panel_are_named_after_it(view):
    assert {f"svm_widgets.viewdata.{view}", f"svm_widgets.widgets.panels.{view}"} <= set(TREES)


@pytest.mark.parametrize("kind", [sw.Explorer, Comparison])
def test_every_public_name_of_an_explorer_is_in_the_manual(kind):
    explorer = sw.explore() if kind is sw.Explorer else sw.compare(models=["c-svc", "nu-svc"])
    inherited = set(dir(widgets.VBox()))
    own = {name for name in dir(explorer) if not name.startswith("_")} - inherited
    manual = (ROOT / "docs" / "explorer.md").read_text("utf-8")
    assert sorted(name for name in own if not re.search(rf"`\.?{name}\b", manual)) == []
