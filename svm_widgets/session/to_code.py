"""A notebook cell that rebuilds a study: its points, models, hand-picked steps and position."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.pipeline import Pipeline

from svm_widgets.datasets import DATASETS, Dataset, load
from svm_widgets.datasets.catalogue import default_feature_names
from svm_widgets.datasets.encoding import is_as_in_table
from svm_widgets.session.experiment import Experiment
from svm_widgets.session.literals import Writer, changed_parameters, wrapped
from svm_widgets.session.scene import PHASES
from svm_widgets.session.session import Session
from svm_widgets.session.settings import SETTING_NAMES, Settings

# Data of up to this many numbers is written into the cell, so that the cell stands alone.
FEW_NUMBERS = 500
# So is data of up to this many, if no variable holds it.
MOST_NUMBERS = 10_000
_SETTINGS = [name for name in SETTING_NAMES if name not in ("variant", "lam")]


class Control(NamedTuple):
    """One of a view's own controls: the arguments of `panel`, its attribute, and its value."""

    panel: tuple[Any, ...]
    name: str
    value: Any


def cell(
    session: Session,
    display: Mapping[str, Any],
    controls: Sequence[Control],
    pinned: int | None,
    named_defaults: Mapping[str, Any],
    namespace: Mapping[str, Any],
) -> str:
    """`display` has the keywords that shape the screen, and `namespace` the user's variables.

    `named_defaults` are the settings with which a named variant opens on a named data set.
    """
    writer, experiments = Writer(namespace), session.experiments
    is_alone = len(experiments) == 1
    name, function = ("ex", "explore") if is_alone else ("comparison", "compare")
    data = _Data(session, writer)
    models = [_model(each, experiments, data.is_raw) for each in experiments]
    keywords = {"model": models[0]} if is_alone else {"models": models}
    keywords |= _overrides(session.settings, models, named_defaults if data.is_named else {})
    arguments = [*data.arguments, *writer.keywords({**keywords, **display})]

    def call(method: str, *values: Any) -> str:
        return f"{name}.{method}({', '.join(map(writer.literal, values))})"

    def assign(control: Control) -> str:
        return f"{call('panel', *control.panel)}.{control.name}.value = " + writer.literal(
            control.value
        )

    lines = [*data.lines, wrapped(f"{name} = sw.{function}(", arguments, ")")]
    lines += [call(*edit) for edit in _edits(data.loaded, session.history.dataset)]
    picks = list(_hand_picked(experiments[0]))
    for step, rows in picks:
        lines.append(call("seek", step))
        lines.append(call("move_pair", *rows) if is_alone else call("move_by_hand", rows))
    # A tick box can change the range of another control, which the redraw of a seek then sets.
    lines += [assign(control) for control in controls if control.value is True]
    others = [assign(control) for control in controls if control.value is not True]
    step, phase = session.position
    if phase is not None:
        lines += [call("seek", step - 1), call("step", PHASES.index(phase) + 1)]
    elif step != session.last_step or picks or 0 < len(others) < len(controls):
        lines.append(call("seek", step))
    lines += [*others, *[f"{name}.pinned = {pinned}"] * (pinned is not None), name]
    needs = [f"# Define these first: {', '.join(writer.borrowed)}"] * bool(writer.borrowed)
    imports = sorted(writer.imports, key=lambda line: (line.startswith("from"), line))
    return "\n".join([*imports, "", *needs, *lines])


class _Data:
    """The `arguments` that load the points as they were before any edit, after its `lines`."""

    def __init__(self, session: Session, writer: Writer) -> None:
        revision, self._writer = session.history.current, writer
        source, task = revision.source, revision.dataset.task
        self.loaded, self.lines = load(source.dataset, task=task), list[str]()
        self.is_named = self.loaded.name in DATASETS and _is_as_listed(source.dataset)
        self.is_raw = self.is_named or self._is_borrowed(self.loaded, source.data)
        """Whether the cell starts from the user's table, rather than the numbers made of it."""
        if self.is_named:
            self.arguments = [writer.literal(self.loaded.name)]
        elif self.is_raw:
            self.arguments = self._borrowed(source.data, source.target, "")
        else:
            self.arguments = self._written(self.loaded, "")
        if (test := revision.test) is None:
            return
        given = source.test if isinstance(source.test, tuple) else (source.test, None)
        is_encoded = test.encoder is not None
        if self.is_raw if is_encoded else self._is_borrowed(test, given[0]):
            parts = self._borrowed(given[0], given[1], "_test")
        else:
            parts = self._written(test, "_test")
        self.arguments.append(
            f"test={parts[0]}" if len(parts) == 1 else f"test=({', '.join(parts)})"
        )

    def _is_borrowed(self, data: Dataset, given: Any) -> bool:
        has_name = given is not None and self._writer.variable_of(given) is not None
        return data.X.size > (FEW_NUMBERS if has_name else MOST_NUMBERS)

    def _borrowed(self, data: Any, target: Any, suffix: str) -> list[str]:
        writer = self._writer
        parts = [writer.borrow(data, f"X{suffix}")]
        if isinstance(target, str | int | np.integer):
            parts.append(writer.literal(target))
        elif target is not None:
            parts.append(writer.borrow(target, f"y{suffix}"))
        return parts

    def _written(self, data: Dataset, suffix: str) -> list[str]:
        writer, names = self._writer, data.feature_names
        X, y = (writer.unused(name + suffix) for name in ("points", "targets"))

        def listed(opening: str, values: Any, closing: str = "]") -> None:
            self.lines.append(wrapped(opening, map(writer.literal, values), closing))

        listed(f"{X} = [", data.X)
        if data.y is not None:
            listed(f"{y} = [", data.y)
        has_index = not np.array_equal(data.index, np.arange(len(data.X)))
        is_plain = names == default_feature_names(len(names)) and data.target_name in (None, "y")
        if has_index or not is_plain:
            writer.imports.add("import pandas as pd")
            listed(f"{X} = pd.DataFrame({X}, columns=[", names, "])")
            if has_index:
                is_numeric = data.index.dtype.kind in "iuf"
                listed(f"{X}.index = [", data.index if is_numeric else map(str, data.index))
            if data.y is not None:
                name = writer.literal(data.target_name)
                self.lines.append(f"{y} = pd.Series({y}, {X}.index, name={name})")
        return [X] if data.y is None else [X, y]


def _is_as_listed(data: Dataset) -> bool:
    return data.encoder is not None or np.array_equal(data.X, DATASETS[data.name].make().X)


def _model(experiment: Experiment, among: Sequence[Experiment], is_raw: bool) -> Any:
    """The variant's name if keywords can say the rest, or else an estimator or a Pipeline."""
    settings, encoder = experiment.settings, experiment.dataset.encoder
    model, steps = settings.model(), experiment.data.steps
    first = list(encoder.steps) if is_raw and encoder is not None else []
    apart = {
        n for n in _SETTINGS if any(getattr(e.settings, n) != getattr(settings, n) for e in among)
    }
    if first or len(steps) > settings.standardise or (steps and "standardise" in apart):
        return Pipeline([*first, *steps, ("svm", model)])
    has_others = changed_parameters(model).keys() & settings.others.keys()
    return model if has_others or any(map(settings.applies, apart)) else settings.variant


def _overrides(
    wanted: Sequence[Settings], models: Sequence[Any], named_defaults: Mapping[str, Any]
) -> dict[str, Any]:
    """The settings that all models share, and that one of them would not get by itself."""
    opened = [
        Settings.of(model).changed(**(named_defaults if isinstance(model, str) else {}))
        for model in models
    ]
    return {
        name: value
        for name in _SETTINGS
        for value in [getattr(wanted[0], name)]
        if all(getattr(each, name) == value for each in wanted)
        and any(getattr(each, name) != value for each in opened)
    }


def _edits(loaded: Dataset, now: Dataset) -> Iterator[tuple[Any, ...]]:
    """The calls that turn `loaded` into `now`. Edits keep the rows in order, and add at the end."""
    if loaded is now:
        return
    labels, kept = iter(enumerate(loaded.index.tolist())), []
    for label in now.index.tolist():
        if (row := next((row for row, own in labels if own == label), None)) is None:
            break
        kept.append(row)
    changes: list[tuple[Any, ...]] = [
        ("remove_point", row) for row in np.setdiff1d(range(len(loaded.X)), kept)[::-1]
    ]
    if now.encoding is None:
        moved = np.flatnonzero((loaded.X[kept] != now.X[: len(kept)]).any(axis=1))
    else:  # An encoder that is fitted on other rows changes points that nobody has moved.
        moved = np.flatnonzero(~is_as_in_table(now)[: len(kept)])
    changes += [("move_point", row, now.X[row]) for row in moved]
    if now.y is not None and loaded.y is not None:
        relabelled = np.flatnonzero(loaded.y[kept] != now.y[: len(kept)])
        changes += [("set_target", row, now.y[row]) for row in relabelled]
    if len(changes) > len(kept) + 1:
        changes, kept = [("clear",)], []
    yield from changes
    for row in range(len(kept), len(now.X)):
        yield ("add_point", now.X[row], *(() if now.y is None else [now.y[row]]))


def _hand_picked(experiment: Experiment) -> Iterator[tuple[int, list[int]]]:
    """The step that each move by hand started from, and its rows."""
    if (trace := experiment.trace) is not None:
        for step, variables in trace.hand_picked:
            yield step, trace.rows[trace.dual.point[list(variables)]].tolist()
