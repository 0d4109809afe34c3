"""The course's exercises: `check` a function of yours, see a `solution`, or `race` your SMO."""

import inspect
from collections.abc import Callable

from IPython.display import Code

from svm_widgets.errors import choose
from svm_widgets.exercises import classification, kernels, nu, regression, smo, validation
from svm_widgets.exercises.marking import Exercise, Verdict
from svm_widgets.exercises.racing import race

__all__ = ["EXERCISES", "Verdict", "check", "race", "solution"]

EXERCISES: dict[str, Exercise] = {
    exercise.name: exercise
    for topic in (classification, regression, nu, kernels, smo, validation)
    for exercise in topic.EXERCISES
}


def check(answer: Callable, name: str | None = None) -> Verdict:
    """Try `answer` on the exercise of its own name, or of `name`, and say what is wrong.

    The verdict is true if the answer is right. A wrong answer raises nothing, so a notebook runs
    to its end whatever the state of its exercises.
    """
    if not callable(answer):
        raise ValueError(
            f"check takes a function, and got a {type(answer).__name__}; "
            "pass the function's name with no brackets after it."
        )
    return _exercise(name or getattr(answer, "__name__", "")).mark(answer)


def solution(name: str) -> Code:
    """The source of one right answer to the exercise `name`. It needs only NumPy, as `np`."""
    function = _exercise(name).solution
    # The notebooks know nothing of the type names in our signature.
    body = inspect.getsource(function).partition(":\n")[2]
    parameters = ", ".join(inspect.signature(function).parameters)
    return Code(f"def {name}({parameters}):\n{body}", language="python")


def _exercise(name: str) -> Exercise:
    return EXERCISES[choose("exercise", name, EXERCISES)]
