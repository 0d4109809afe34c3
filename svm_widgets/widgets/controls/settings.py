"""Every control that sets a setting, in the order in which they appear."""

from collections.abc import Callable, Iterable
from typing import Any

from svm_widgets.estimators.refusals import solver_refusal
from svm_widgets.kernels import KERNELS
from svm_widgets.session.session import Session
from svm_widgets.session.settings import SETTING_NAMES
from svm_widgets.solvers import SELECTION_RULES, SOLVERS, solver_for
from svm_widgets.traces.notation import NOTATIONS
from svm_widgets.variants import VARIANTS
from svm_widgets.variants.parameters import STOPS, stops
from svm_widgets.viewdata.status import differences, option_title
from svm_widgets.widgets.controls import data
from svm_widgets.widgets.controls.control import (
    BAR,
    MODEL,
    PICTURE,
    PLAY,
    SOLVER,
    Control,
    Menu,
    Options,
    Slider,
    Switch,
)
from svm_widgets.widgets.controls.layers import LayerSwitches
from svm_widgets.widgets.toolkit.browser import UNAVAILABLE
from svm_widgets.widgets.toolkit.playback import FRAME_RATE

SPEEDS = (1, 2, 5, 10, FRAME_RATE, 100, 1000, 10_000)


def _choices(
    name: str, choices: Iterable[Any], title: Callable[[Any], str]
) -> Callable[[Session], Options]:
    """The usual choices, and the user's own function if that is in use."""

    def options(session: Session) -> Options:
        return [(title(c), c) for c in dict.fromkeys([*choices, session.value_in_use(name)])]

    return options


def _named(name: str, choices: Iterable[Any], noun: str, group: str) -> Menu:
    options = _choices(name, choices, lambda choice: f"{option_title(choice)} {noun}")
    return Menu(label=noun.capitalize(), options=options, group=group)


def _slider(name: str) -> Slider:
    group = MODEL if name == "coef0" else BAR
    return Slider(stops=lambda session: stops(name, session.sizes), group=group)


def _solvers(session: Session) -> Options:
    in_use, n = session.value_in_use("solver"), len(session.rows)
    for solver in dict.fromkeys([*SOLVERS, in_use]):
        title = solver_for(solver).title if isinstance(solver, str) else option_title(solver)
        is_refused = solver != in_use and any(
            solver_refusal(solver, VARIANTS[model.variant], model.fit_intercept, n)
            for model in session.settings
        )
        yield f"{title} {UNAVAILABLE}" if is_refused else title, solver


def _speeds(session: Session) -> Options:
    # A speed that would be over in under two seconds is not worth offering.
    worthwhile = {speed for speed in SPEEDS if speed <= max(FRAME_RATE, session.last_step / 2)}
    for speed in sorted(worthwhile | {session.display.speed}):
        yield f"{speed:,g} {'step' if speed == 1 else 'steps'} a second", speed


def _has_transport(session: Session) -> bool:
    return session.display.shows_transport


# A menu comes before those that it can remove, or the browser would rebuild it under the focus.
CONTROLS: dict[str, Control] = {
    "dataset": data.DATASET,
    "variant": Menu(
        label="Variant", options=_choices("variant", VARIANTS, lambda name: VARIANTS[name].title)
    ),
    "kernel": _named("kernel", KERNELS, "kernel", BAR),
    "solver": Menu(
        label="Solver",
        options=_solvers,
        group=SOLVER,
        is_prominent=lambda session: "landscape" in session.display.views_on_screen,
    ),
    "selection": _named("selection", SELECTION_RULES, "rule", SOLVER),
    "notation": Menu(
        label="Notation",
        options=_choices("notation", NOTATIONS, lambda name: NOTATIONS[name].title),
        group=PICTURE,
    ),
    **{name: _slider(name) for name in STOPS},
    "fit_intercept": Switch(group=MODEL),
    "check": Switch(
        label="check with cvxopt", tooltip="Lay cvxopt's solution over this one", group=SOLVER
    ),
    **data.CONTROLS,
    "layers": LayerSwitches(group=PICTURE, applies=data.shows_data, is_optional=False),
    "speed": Menu(
        label="Speed", options=_speeds, group=PLAY, applies=_has_transport, is_optional=False
    ),
    "slow_motion": Switch(
        label="slow motion",
        tooltip="Take each step in four phases: choose, solve, clip, update",
        group=PLAY,
        applies=_has_transport,
        is_optional=False,
    ),
}
CONTROL_NAMES = (*dict.fromkeys(c.part_of or name for name, c in CONTROLS.items()), "tools")


def applicable(session: Session) -> list[str]:
    """The controls asked for that have an effect, less those on which compared models differ."""
    models, named = session.settings, session.display.controls
    wanted = {
        name
        for name, control in CONTROLS.items()
        if named is None or not control.is_optional or control.goes_by(name) & set(named)
    }
    if wanted & {"C", "lam"} and "notation" in wanted:
        wanted = wanted - {"C", "lam"} | {NOTATIONS[session.display.notation].regulariser}
    wanted -= {name for name in SETTING_NAMES if not any(m.applies(name) for m in models)}
    if len(models) > 1:
        wanted -= {"variant", *differences(session.experiments)}
    return [name for name in CONTROLS if name in wanted and CONTROLS[name].applies(session)]
