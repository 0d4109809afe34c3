from xml.etree import ElementTree

import nbformat
import pytest
from nbclient import NotebookClient

import svm_widgets as sw
from svm_widgets.widgets.panels import panel_class


def texts_of(path):
    return [node.text for node in ElementTree.parse(path).iterfind(".//{*}text")]


@pytest.mark.parametrize("variant", ["c-svc", "nu-svr", "one-class"])
def test_every_chart_view_exports_with_its_axis_labels(tmp_path, variant):
    explorer = sw.explore(model=variant)
    explorer.seek(3)
    for name in sw.VIEWS:
        if panel_class(name).applies(sw.VARIANTS[variant]):
            explorer.views = [name]
            if figures := explorer.panel(name).figures:
                labels = {axis.label for figure in figures for axis in figure.axes if axis.visible}
                assert labels - {""} <= set(texts_of(explorer.save(tmp_path / "view.svg"))), name
    explorer.close()


def test_the_formulas_export_their_numbers_as_text_and_their_latex_as_outlines(tmp_path):
    explorer = sw.explore("five-points", kernel="linear", views=["formulas"])
    outlines = {}
    for page in ("Checks", "Solution"):
        explorer.panel("formulas").page.value = page
        path = explorer.save(tmp_path / "formulas.svg")
        outlines[page] = len(ElementTree.parse(path).findall(".//{*}path"))
    assert "w = (1, 1), b = −3" in texts_of(path)
    assert outlines["Solution"] - outlines["Checks"] == 3
    explorer.close()


def test_the_table_exports_its_page_with_labels_as_text_and_marks_a_cut(tmp_path):
    X, y = sw.dataset("moons")
    explorer = sw.explore(X, [r"$\a$" if each > 0 else "<b>" for each in y], views=["table"])
    explorer.panel("table").page.value = 2
    words = texts_of(explorer.save(tmp_path / "table.svg"))
    assert (words.count("<b>"), words.count(r"$\a$")) == (10, 10)
    assert {*map(str, range(20, 40))} <= set(words)
    assert "⋮" not in words
    explorer.views = ["data", "table", "duals"]
    assert "⋮" in texts_of(explorer.save(tmp_path / "table.svg"))
    explorer.close()


def test_a_comparison_exports_each_model(tmp_path):
    comparison = sw.compare("moons", models=["c-svc", "nu-svc"])
    words = " ".join(texts_of(comparison.save(tmp_path / "both.svg")))
    assert sw.VARIANTS["c-svc"].title in words
    assert sw.VARIANTS["nu-svc"].title in words
    comparison.close()


def test_saving_an_animation_leaves_the_explorer_at_its_step(tmp_path):
    explorer = sw.explore()
    explorer.seek(5)
    explorer.save(tmp_path / "solve.gif", steps=[0, 1])
    assert explorer.frame.step == 5
    explorer.close()


def test_a_notebook_run_with_no_browser_keeps_a_still_of_the_last_state():
    sources = ["import svm_widgets as sw\nex = sw.explore()\nex", "ex.seek(2)"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    NotebookClient(notebook, kernel_name="python3").execute()
    still = notebook.cells[0].outputs[-1]["data"]
    assert still["image/png"].startswith("iVBOR")
    assert sw.explore().trace[2].caption in still["text/plain"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.gif", {"steps": 5}, "not a list of steps"),
        ("a.gif", {"speed": "8"}, "frames a second"),
    ],
)
def test_an_option_that_is_of_the_wrong_kind_is_refused(tmp_path, name, options, message):
    explorer = sw.explore("five-points")
    with pytest.raises(ValueError, match=message):
        explorer.save(tmp_path / name, **options)
    explorer.close()
