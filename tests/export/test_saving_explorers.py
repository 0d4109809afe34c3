from xml.etree import ElementTree

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image

import svm_widgets as sw
from svm_widgets.export import capture
from svm_widgets.widgets.panels import panel_class
from tests.widgets.inside import dashboard


def texts_of(path):
    return [node.text for node in ElementTree.parse(path).iterfind(".//{*}text")]


@pytest.mark.parametrize("variant", ["c-svc", "nu-svr", "one-class"])
def test_every_chart_view_exports_with_its_axis_labels(tmp_path, variant):
    explorer = sw.explore(model=variant)
    for name in sw.VIEWS:
        if panel_class(name).applies(sw.VARIANTS[variant]):
            explorer.views = [name]
            explorer.panel(name).size = (1000, 480)
            explorer.seek(3)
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


def test_three_views_without_the_data_stand_side_by_side(tmp_path):
    explorer = sw.explore(views=["duals", "kkt", "convergence"])
    titles = [explorer.panel(view).title for view in explorer.views]
    nodes = ElementTree.parse(explorer.save(tmp_path / "three.svg")).findall(".//{*}text")
    headings = [node for node in nodes if node.text in titles]
    assert [node.text for node in headings] == titles
    assert np.ptp([float(node.get("y")) for node in headings]) < 0.1
    first, second = np.diff([float(node.get("x")) for node in headings])
    assert first == pytest.approx(second)
    assert first > 250
    explorer.close()


def test_a_comparison_exports_each_model(tmp_path):
    comparison = sw.compare("moons", models=["c-svc", "nu-svc"])
    words = " ".join(texts_of(comparison.save(tmp_path / "both.svg")))
    assert sw.VARIANTS["c-svc"].title in words
    assert sw.VARIANTS["nu-svc"].title in words
    assert [words.count(each) for each in ("C = 1", "ν = 0.5", "γ = 0.5")] == [1, 1, 1]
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


def test_a_figure_states_its_settings_and_scores_unless_told_otherwise(tmp_path):
    explorer, path = sw.explore("moons", C=3, gamma="scale", split=0.25), tmp_path / "a.svg"
    words = " ".join(texts_of(explorer.save(path)))
    assert f"C = 3, γ = {explorer.trace.kernel.gamma:.3g}" in words
    assert f"held out: {1 - explorer.model.score(*explorer.held_out):.1%} wrong" in words
    words = " ".join(texts_of(explorer.save(path, title="Figure 1", caption="Two moons")))
    assert [each in words for each in ("Figure 1", "Two moons", "γ", "right")] == [1, 1, 0, 0]
    words = " ".join(texts_of(explorer.save(path, title=False, caption="")))
    assert "γ" not in words
    assert "right" not in words
    explorer.close()


@pytest.mark.parametrize("size", [None, (3, 5), (9, 2.5)])
def test_a_figure_has_the_size_asked_for_and_equal_units_whatever_the_screen(tmp_path, size):
    square = [[0, 0], [1, 0], [0, 1], [1, 1]]
    explorer = sw.explore(square, [1] * 3 + [-1], views=["data"], layers=[])
    explorer.panel("data").size = (1500, 300)
    path = explorer.save(tmp_path / "a.png", size=size, title=False, caption=False)
    pixels = np.asarray(Image.open(path).convert("RGB"))
    assert pixels.shape[1::-1] == ((2176, 1224) if size is None else (192 * size[0], 192 * size[1]))
    below_key = pixels[70:]
    rows, columns = np.nonzero((below_key == (0x1F, 0x6F, 0xC4)).all(axis=-1))
    assert np.ptp(rows) == pytest.approx(np.ptp(columns), abs=2)
    assert np.ptp(rows) > 100
    explorer.close()


def test_the_browser_is_sent_nothing_but_what_it_already_shows(tmp_path, monkeypatch):
    explorer = sw.explore(views=["data", "duals", "convergence", "kernel"])
    explorer.seek(5)
    explorer.pinned = 3
    figures = [figure for panel in dashboard(explorer).panels()[0] for figure in panel.figures]
    code, shown, sent = explorer.to_code(), {each: repr(capture(each)) for each in figures}, []
    for figure in figures:

        def send(*_, figure=figure, **__):
            sent.append(repr(capture(figure)) == shown[figure])

        for part in (figure, *figure.axes, *figure.marks[-6:]):
            monkeypatch.setattr(part, "_send", send)
    explorer.save(tmp_path / "a.png", size=(20, 12))
    explorer.save(tmp_path / "a.html", sliders={"C": [0.1, 50]})
    assert set(sent) == {True}
    assert explorer.to_code() == code
    explorer.close()
