"""What holds for the course as a whole."""

import copy
import inspect
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from svm_widgets.exercises import EXERCISES
from tests.course.lessons import NOTEBOOKS, fresh, sources

LESSONS = [name for name in NOTEBOOKS if name != "00-tour"]
PROSE = {name: "\n".join(sources(name, "markdown")) for name in NOTEBOOKS}
QUESTION = r"\*\*(\d+[a-z])\. Predict, then try\.\*\*"


def found(pattern):
    return re.findall(pattern, "\n".join(PROSE.values()), re.MULTILINE)


def test_every_notebook_runs_to_its_end_in_a_kernel_with_its_exercises_unsolved(tmp_path):
    # One kernel serves them all, and forgets its variables between them.
    course = nbformat.v4.new_notebook()
    for name, notebook in NOTEBOOKS.items():
        course.cells.append(nbformat.v4.new_code_cell("%reset -f"))
        for cell in copy.deepcopy(notebook.cells):
            cell.id = f"{name}-{cell.id}"
            course.cells.append(cell)
    place = {"metadata": {"path": tmp_path}}
    NotebookClient(course, timeout=300, resources=place, store_widget_state=False).execute()
    outputs = [(cell.id, output) for cell in course.cells for output in cell.get("outputs", [])]
    assert not [(at, output.text) for at, output in outputs if output.get("name") == "stderr"]
    texts = [output.data["text/plain"] for _, output in outputs if "data" in output]
    assert sum("Not solved yet" in text for text in texts) == len(EXERCISES)


def test_the_lessons_come_in_order_and_each_has_a_question():
    numbers = [str(number) for number in range(1, 30)]
    assert found(r"^## Lesson (\d+):") == numbers
    assert list(dict.fromkeys(label[:-1] for label in found(QUESTION))) == numbers


def test_every_question_has_a_folded_answer_and_a_test():
    tests = "".join(path.read_text("utf-8") for path in Path(__file__).parent.glob("test_*.py"))
    assert sorted(found(QUESTION)) == sorted(re.findall(r"def test_(\d+[a-z])_", tests))
    assert found(QUESTION + r".*\n\n<details><summary>Answer</summary>") == found(QUESTION)


def test_no_lesson_leans_on_a_later_one():
    """It may only promise one, as in "lesson 27 says how"."""
    for name in LESSONS:
        last = int(re.findall(r"## Lesson (\d+):", PROSE[name])[-1])
        used = re.findall(r"[Ll]esson (\d+)\b(?! says| shows)", PROSE[name])
        assert max(map(int, used)) == last, name


def test_links_lead_to_notebooks_of_the_course():
    assert set(found(r"\]\(([^)]+)\.ipynb\)")) == set(LESSONS)


@pytest.mark.parametrize("name", LESSONS)
def test_each_notebook_sets_exercises_with_the_signatures_that_the_checks_call(name):
    code = "\n".join(sources(name, "code"))
    checked = re.findall(r"^check\((\w+)\)$", code, re.MULTILINE)
    assert checked
    for exercise in checked:
        parameters = inspect.signature(EXERCISES[exercise].solution).parameters
        assert f"def {exercise}({', '.join(parameters)}):" in code


def test_the_tours_answer_holds_a_lower_c_gives_more_support_vectors():
    explorer = fresh("00-tour", "explorer")
    before = explorer.frame
    explorer.C /= 10
    assert explorer.frame.margin_width > before.margin_width
    for role in (["bounded"], ["bounded", "free"]):
        counts = [sum(each in role for each in frame.role) for frame in (before, explorer.frame)]
        assert counts[1] > counts[0]
