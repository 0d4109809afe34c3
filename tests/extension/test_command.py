import sys

import nbformat
import pytest

from svm_widgets.extension.command import main
from svm_widgets.extension.course import STARTER, course_notebooks


def test_the_course_is_copied_but_never_over_an_edited_file(tmp_path, capsys):
    folder = tmp_path / "new" / "course"
    main(["course", str(folder), "--copy-only"])
    assert course_notebooks()
    for lesson in course_notebooks():
        assert (folder / lesson.name).read_bytes() == lesson.read_bytes()

    edited = folder / course_notebooks()[0].name
    edited.write_text("my answers")
    main(["course", str(folder), "--copy-only"])
    assert edited.read_text() == "my answers"
    assert "0 copied" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["svm-course", "renamed"])
def test_inside_a_copy_the_command_makes_no_second_one(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    main(["course", "--copy-only"])
    monkeypatch.chdir((tmp_path / "svm-course").rename(tmp_path / name))
    main(["course", "--copy-only"])
    assert len(list(tmp_path.rglob("*.ipynb"))) == len(course_notebooks())


@pytest.mark.parametrize("start", [".", "svm-course"])
def test_a_copy_of_the_first_edition_is_neither_changed_nor_mixed(tmp_path, monkeypatch, start):
    (old := tmp_path / "svm-course").mkdir()
    for name in ("00-tour.ipynb", "08-kernels.ipynb"):
        (old / name).write_text("my answers")
    monkeypatch.chdir(tmp_path / start)
    main(["course", "--copy-only"])
    monkeypatch.chdir(old / "second-edition")
    main(["course", "--copy-only"])
    assert [path.read_text() for path in old.glob("*.ipynb")] == ["my answers"] * 2
    assert len(list(tmp_path.rglob("second-edition/*"))) == len(course_notebooks())


def test_a_file_in_place_of_the_folder_gets_a_message(tmp_path):
    (tmp_path / "taken").write_text("")
    with pytest.raises(SystemExit, match="Name another folder"):
        main(["course", str(tmp_path / "taken"), "--copy-only"])


def test_the_app_listens_on_loopback_unless_told_otherwise(monkeypatch):
    started = []
    monkeypatch.setattr(sys, "argv", ["svm-widgets"])
    monkeypatch.setattr("voila.app.main", lambda: started.extend(sys.argv))
    main(["app", "--", "--MappingKernelManager.cull_interval=1"])
    assert started[:3] == ["voila", str(STARTER.resolve()), "--Voila.ip=127.0.0.1"]
    assert [option[-2:] for option in started if "cull_interval" in option] == ["=1"]


def test_a_missing_server_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "voila", None)
    with pytest.raises(SystemExit, match="pip install voila"):
        main(["app"])


@pytest.mark.parametrize("path", [STARTER, *course_notebooks()], ids=lambda path: path.name)
def test_shipped_notebooks_are_valid_and_have_no_outputs(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") for cell in notebook.cells)
