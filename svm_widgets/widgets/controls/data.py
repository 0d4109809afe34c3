"""The controls that choose the data, and how it is prepared, paired and drawn."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from svm_widgets.datasets import DATASETS
from svm_widgets.session.class_problems import problem_title
from svm_widgets.session.history import Revision
from svm_widgets.session.loading import turn_to
from svm_widgets.session.projection import COMPONENTS, EXACT, MARGIN, Axes, resolved
from svm_widgets.session.session import Session
from svm_widgets.widgets.controls.control import (
    DATA,
    MODEL,
    PICTURE,
    Action,
    Control,
    Menu,
    Options,
    Slider,
    Switch,
)

if TYPE_CHECKING:
    from svm_widgets.widgets.controller import Controller

MOST_FEATURES = 200
SIZES = (5, 10, 20, 30, 40, 60, 80, 100, 150, 200, 300, 500, 1000, 2000, 5000)
NOISES = tuple(hundredths / 100 for hundredths in range(0, 101, 2))
SHARES = (0.0, 0.1, 0.2, 0.25, 0.3, 0.5)
SCHEMES = (("one-vs-one", "ovo"), ("one-vs-rest", "ovr"))


def _own_title(revision: Revision) -> str:
    name = revision.dataset.name
    title = DATASETS[name].title if name in DATASETS else name.capitalize()
    return f"{title}, edited" if revision.edited else title


def _dataset_options(session: Session) -> Options:
    """The user's own points stay in the menu while another set is open."""
    current = session.history.current

    def is_offered(task: str) -> bool:
        return len(session.settings) == 1 or task == current.dataset.task

    own = {each.source: each for each in session.history.own if is_offered(each.dataset.task)}
    if _dataset_in_use(session) is current.source:
        own[current.source] = current
    yield from ((_own_title(revision), source) for source, revision in own.items())
    yield from ((each.title, name) for name, each in DATASETS.items() if is_offered(each.task))


def _dataset_in_use(session: Session) -> Any:
    current = session.history.current
    is_listed = not current.is_own and DATASETS[current.dataset.name].task == current.dataset.task
    return current.dataset.name if is_listed else current.source


def _choose_dataset(controller: Controller, chosen: Any) -> None:
    with controller.changing() as session:
        if isinstance(chosen, str):
            turn_to(session, chosen, None, None)
        elif chosen is not session.history.current.source:
            session.history.load(next(r for r in session.history.own if r.source is chosen))


def _axes(session: Session) -> Axes:
    return resolved(session.history.dataset, session.display.axes)


def _features(session: Session) -> list[str]:
    """The features in the menus: those in use, and the first of what may be thousands of words."""
    axes, names = _axes(session), session.history.dataset.feature_names
    return list(dict.fromkeys([*names[:MOST_FEATURES], *(() if isinstance(axes, str) else axes)]))


def _across_options(session: Session) -> Options:
    dataset = session.history.dataset
    exact = "predicted vs actual" if dataset.task == "regression" else "f of each point"
    yield "side view of the margin", MARGIN
    yield f"{exact} (exact)", EXACT
    if len(dataset.feature_names) > 1:
        yield "principal components", COMPONENTS
    yield from ((f"→ {name}", (name,)) for name in _features(session))


def _across(session: Session) -> Axes:
    axes = _axes(session)
    return axes if isinstance(axes, str) else axes[:1]


def _set_across(controller: Controller, across: Any) -> None:
    """Choosing a feature keeps the axis upwards where it can."""
    old, names = _axes(controller.session), controller.session.history.dataset.feature_names
    if not isinstance(across, str) and (isinstance(old, str) or len(old) > 1):
        candidates = names if isinstance(old, str) else old[::-1]
        across = (*across, *[name for name in candidates if name not in across][:1])
    controller.update(axes=across)


def _upwards_options(session: Session) -> Options:
    dataset, across = session.history.dataset, _axes(session)[0]
    yield from ((f"↑ {name}", (across, name)) for name in _features(session) if name != across)
    yield f"↑ {dataset.target_name or 'nothing'}", (across,)


def _split_options(session: Session) -> Options:
    for share in sorted({*SHARES, session.value_of("split")}):
        yield f"hold out {share:.0%}" if share else "train on all rows", share


def _is_sampled(session: Session) -> bool:
    return session.value_of("noise") is not None


def _draw_again(controller: Controller, _: int) -> None:
    controller.update(seed=controller.session.value_of("seed") + 1)


def shows_data(session: Session) -> bool:
    return "data" in session.display.views_on_screen


def _has_many_features(session: Session) -> bool:
    return len(session.history.dataset.feature_names) > 2


def _has_many_classes(session: Session) -> bool:
    return bool(session.experiments[0].problems)


DATASET = Menu(
    label="Data set", options=_dataset_options, read=_dataset_in_use, change=_choose_dataset
)
CONTROLS: dict[str, Control] = {
    "axes": Menu(
        label="Axes",
        tooltip="What the data view shows",
        options=_across_options,
        group=PICTURE,
        is_prominent=_has_many_features,
        applies=shows_data,
        read=_across,
        change=_set_across,
    ),
    "upwards": Menu(
        label="Upwards",
        tooltip="The axis upwards",
        part_of="axes",
        options=_upwards_options,
        group=PICTURE,
        is_prominent=_has_many_features,
        applies=lambda session: (
            shows_data(session)
            and not isinstance(_axes(session), str)
            and len(session.history.dataset.feature_names) > 1
        ),
        read=_axes,
        change=lambda controller, axes: controller.update(axes=axes),
    ),
    "multiclass": Menu(
        label="Classes",
        tooltip="How classes are paired",
        options=lambda _: SCHEMES,
        group=MODEL,
        applies=_has_many_classes,
    ),
    "classes": Menu(
        label="Problem",
        tooltip="The problem to step through",
        options=lambda session: ((problem_title(p), p) for p in session.experiments[0].problems),
        applies=lambda session: (
            _has_many_classes(session) and len({m.multiclass for m in session.settings}) == 1
        ),
        read=lambda session: session.experiments[0].classes,
    ),
    "n": Slider(label="Points", stops=lambda _: SIZES, group=DATA, applies=_is_sampled),
    "noise": Slider(label="Noise", stops=lambda _: NOISES, group=DATA, applies=_is_sampled),
    "seed": Action(
        label="New sample",
        tooltip="Draw new points of the same kind",
        group=DATA,
        applies=_is_sampled,
        change=_draw_again,
    ),
    "split": Menu(
        label="Test rows",
        tooltip="Rows held out for testing",
        options=_split_options,
        group=DATA,
        is_prominent=lambda session: "score" in session.display.views_on_screen,
        applies=lambda session: session.history.current.test is None,
    ),
    "standardise": Switch(
        label="standardise",
        tooltip="Scale each feature to mean 0 and variance 1 on the training rows",
        group=DATA,
    ),
}
