"""The words on a saved picture, which has no controls to show the settings."""

from collections.abc import Sequence

from svm_widgets.session.scene import Scene, Setup
from svm_widgets.variants import TUNABLE
from svm_widgets.viewdata import status

IN_TITLE = ("kernel", "lam", *TUNABLE, "degree", "coef0", "standardise")
NO_FIT = "No fit to show"


def title(
    setups: Sequence[Setup], is_stepping: bool = False, names: Sequence[str] = IN_TITLE
) -> str:
    """The settings that the models share, and the step of a solve that is being followed."""
    shared = [name for name in _shared(setups) if name in names]
    if not any(setup.experiment.settings.fit_intercept for setup in setups):
        shared.append("fit_intercept")
    words = _settings(setups[0], shared)
    words = words if len(setups) == 1 else words.partition(", ")[2]
    if not is_stepping:
        return words
    step = max(setup.frame.step for setup in setups if isinstance(setup, Scene))
    last = max(setup.experiment.last_step for setup in setups)
    return " · ".join(filter(None, [words, f"step {step:,} of {last:,}"]))


def caption(setups: Sequence[Setup], is_stepping: bool) -> str:
    """One model's sentence and scores. Compared models have theirs in their headings."""
    setup, *others = setups
    if others or not isinstance(setup, Scene):
        return " ".join(filter(None, (each.experiment.error for each in setups)))
    sentence = status.sentence(setup, at_rest=not is_stepping)
    return f"{sentence}\n{' · '.join(status.figures(setup))}"


def model_heading(setups: Sequence[Setup], model: int, is_whole: bool = False) -> str:
    """A compared model's letter and settings, by default only those that are not shared."""
    left_out = [] if is_whole else _shared(setups)
    names = [name for name in IN_TITLE if name not in left_out]
    names += status.differences([each.experiment for each in setups])
    return f"{status.LETTERS[model]}: {_settings(setups[model], names)}"


def scores(setup: Setup) -> str:
    return status.summary(setup) if isinstance(setup, Scene) else NO_FIT


def _settings(setup: Setup, names: Sequence[str]) -> str:
    """A model's variant and these settings, with a rule such as gamma="scale" as its number."""
    settings = setup.experiment.settings_in_use
    words, kernel = status.model_title(settings, names, setup.notation), settings.kernel
    return words.replace(f", {kernel}", f", {kernel} kernel") if isinstance(kernel, str) else words


def _shared(setups: Sequence[Setup]) -> list[str]:
    """Those of `IN_TITLE` that every model has, with one value."""
    models = [setup.experiment.settings for setup in setups]
    differing = status.differences([each.experiment for each in setups])
    return [n for n in IN_TITLE if n not in differing and all(each.applies(n) for each in models)]
