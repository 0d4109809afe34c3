"""The course's exercises: `check` a function of yours, see a `solution`, or `race` your SMO."""

import inspect
from collections.abc import Callable

from IPython.display import Code

from svm_widgets.errors import choose
from svm_widgets.exercises import (
    classification,
    geometry,
    gradient,
    kernels,
    nu,
    regression,
    smo,
    validation,
)
from svm_widgets.exercises.marking import Exercise, Verdict, require_function
from svm_widgets.exercises.racing import race

__all__ = ["EXERCISES", "Exercise", "Verdict", "check", "race", "solution"]

EXERCISES: dict[str, Exercise] = {
    exercise.name: exercise
    for topic in (geometry, classification, kernels, regression, nu, validation, smo, gradient)
    for exercise in topic.EXERCISES
}


def check(answer: Callable, name: str | None = None) -> Verdict:
    """Try `answer` on the exercise of its own name, or of `name`, and say what is wrong.

    The verdict is true if the answer is right. A wrong answer raises nothing, so a notebook runs
    to its end whatever the state of its exercises.
    """
    return _exercise(name or answer).check(answer)


def solution(name: str | Callable) -> Code:
    """The source of one right answer, given an exercise's name or your function of that name.

    It needs only NumPy, as `np`.
    """
    exercise = _exercise(name)
    # The notebooks know nothing of the type names in our signature.
    body = inspect.getsource(exercise.solution).partition(":\n")[2]
    parameters = ", ".join(inspect.signature(exercise.solution).parameters)
    return Code(f"def {exercise.name}({parameters}):\n{body}", language="python")


def _exercise(name: object) -> Exercise:
    if not isinstance(name, str):
        require_function(name)
        name = getattr(name, "__name__", "")
    return EXERCISES[choose("exercise", str(name), EXERCISES)]
