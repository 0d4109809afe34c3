"""The notebooks that ship with the package: where they are, and how a user gets a copy."""

from pathlib import Path

_HERE = Path(__file__).parent
STARTER = _HERE / "starter" / "svm-explorer.ipynb"
DEFAULT_FOLDER = "svm-course"


def course_notebooks() -> list[Path]:
    """The lessons in order. A wheel has them inside the package, and a checkout beside it."""
    inside = _HERE / "course_notebooks"
    return sorted((inside if inside.is_dir() else _HERE.parents[1] / "notebooks").glob("*.ipynb"))


def course_folder(here: Path) -> Path:
    """Where the course goes unless the user says: `here` if that is a copy, as for the tile."""
    has_lesson = any((here / lesson.name).exists() for lesson in course_notebooks())
    return here if has_lesson or here.name == DEFAULT_FOLDER else here / DEFAULT_FOLDER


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
