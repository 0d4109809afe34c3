"""The notebooks that ship with the package: where they are, and how a user gets a copy."""

from pathlib import Path

_HERE = Path(__file__).parent
STARTER = _HERE / "starter" / "svm-explorer.ipynb"
DEFAULT_FOLDER = "svm-course"
# Release 0.2.0 numbered its lessons otherwise. Beside any of them, ours get a folder of their own.
FIRST_EDITION = [
    f"{name}.ipynb"
    for name in (
        *("01-soft-margin", "02-the-dual", "03-regression", "04-loss-and-lambda"),
        *("05-sparsity-and-squared-losses", "06-the-nu-trick", "07-what-nu-promises"),
        *("08-kernels", "09-smo-by-hand", "10-many-classes-or-one", "11-model-selection"),
    )
]
SECOND_EDITION = "second-edition"


def course_notebooks() -> list[Path]:
    """The lessons in order. A wheel has them inside the package, and a checkout beside it."""
    inside = _HERE / "course_notebooks"
    return sorted((inside if inside.is_dir() else _HERE.parents[1] / "notebooks").glob("*.ipynb"))


def course_folder(here: Path) -> Path:
    """Where the course goes unless the user says: `here` if that is a copy, as for the tile."""
    names = [*FIRST_EDITION, *(lesson.name for lesson in course_notebooks())]
    has_lesson = any((here / name).exists() for name in names)
    return here if has_lesson or here.name == DEFAULT_FOLDER else here / DEFAULT_FOLDER


def lessons_folder(folder: Path) -> Path:
    """Where in a course's folder the lessons go, so that two editions never mix."""
    is_taken = any((folder / name).exists() for name in FIRST_EDITION)
    return folder / SECOND_EDITION if is_taken else folder


def copy_course(folder: Path) -> list[Path]:
    """Copy the lessons that `folder` lacks, and return them. No existing file is touched."""
    folder.mkdir(parents=True, exist_ok=True)
    copied = []
    for lesson in course_notebooks():
        content, copy = lesson.read_bytes(), folder / lesson.name
        try:
            with copy.open("xb") as file:
                file.write(content)
        except FileExistsError:
            continue
        except OSError:
            copy.unlink(missing_ok=True)  # The next run would take half a lesson for an edited one.
            raise
        copied.append(copy)
    return copied
