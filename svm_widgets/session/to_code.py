"""A notebook cell that rebuilds a session: its points, models, hand-picked steps and position."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from svm_widgets.datasets import DATASETS, Dataset, load, tables
from svm_widgets.datasets.catalogue import default_feature_names
from svm_widgets.datasets.encoding import is_as_in_table
from svm_widgets.session.experiment import Experiment
from svm_widgets.session.history import Revision
from svm_widgets.session.literals import Code, Writer, changed_parameters
from svm_widgets.session.session import Session
from svm_widgets.session.settings import SETTING_NAMES, Settings
from svm_widgets.session.source import Source
from svm_widgets.traces.steps import PHASES

# Data of up to this many cells is written into the cell, so that the cell stands alone.
FEW_CELLS = 500
# So is data of up to this many, if no variable holds it.
MOST_CELLS = 20_000
_SETTINGS = [name for name in SETTING_NAMES if name not in ("variant", "lam")]
_NAME_FEATURES = ("axes", "guess", "probe")


class PanelControl(NamedTuple):
    """One of a view's own controls: the arguments of `panel`, its attribute, and its value."""

    panel: tuple[Any, ...]
    name: str
    value: Any


def write_cell(
    session: Session,
    keywords: Mapping[str, Any],
    controls: Sequence[PanelControl],
    attributes: Mapping[str, Any],
) -> str:
    """The cell for `session`, with whatever other state an explorer has.

    That is passed as `keywords` of the opening call, or assigned to `controls` and `attributes`
    at the end.
    """
    writer = Writer(vars(sys.modules["__main__"]))  # In a notebook too, the user's variables.
    experiments, is_alone = session.experiments, len(session.experiments) == 1
    name, function = ("ex", "explore") if is_alone else ("comparison", "compare")
    data = _Data(session, writer)
    lines = data.lines
    models = [_model(each, experiments, data.is_table) for each in experiments]
    # On a table with no numbers the switch does nothing, and so no Pipeline says that it is on.
    wanted = [
        e.settings if e.data.steps else e.settings.changed(standardise=False) for e in experiments
    ]
    overrides = _overrides(wanted, models, data.loaded if data.is_named else None)
    given: dict[str, Any] = {"model": models[0]} if is_alone else {"models": models}
    for key, value in given.items():
        if any(hasattr(model, "steps") for model in models):
            given[key] = Code(writer.unused(key))
            lines.append(writer.block(f"{given[key]} = ", value))
    edits = list(_edits(data.loaded, session.history.dataset))
    # An edit can change the features that an encoder makes, and these settings name features.
    is_early = not edits or data.loaded.encoding is None
    late = {} if is_early else {k: v for k, v in keywords.items() if k in _NAME_FEATURES}
    early = {key: value for key, value in keywords.items() if key not in late}
    given = {**data.keywords, **given, **overrides, **early}
    opening = writer.call(Code(f"sw.{function}"), *data.arguments, **given)
    lines.append(writer.block(f"{name} = ", opening))

    def call(method: str, *values: Any) -> str:
        return f"{name}.{method}({', '.join(map(writer.literal, values))})"

    def assign(control: PanelControl) -> str:
        return f"{call('panel', *control.panel)}.{control.name}.value = " + writer.literal(
            control.value
        )

    lines += [call(*edit) for edit in edits]
    lines += [writer.block(f"{name}.{key} = ", value) for key, value in late.items()]
    picks = list(_hand_picked(experiments[0]))
    for step, rows in picks:
        lines.append(call("seek", session.position_of(step)))
        lines.append(call("move_pair", *rows) if is_alone else call("move_by_hand", rows))
    # A tick box can change the range of another control, which the redraw of a seek then sets.
    lines += [assign(control) for control in controls if control.value is True]
    others = [assign(control) for control in controls if control.value is not True]
    step, phase = session.position
    if phase is not None:
        lines += [call("seek", step - 1), call("step", PHASES.index(phase) + 1)]
    elif step != session.last_step or picks or 0 < len(others) < len(controls):
        # Another release or processor may need fewer steps.
        lines.append(call("seek", -1 if step == session.last_step else step))
    lines += [*others, *(writer.block(f"{name}.{key} = ", v) for key, v in attributes.items())]
    needs = [
        f"{v} ({writer.undefined[v]})" if v in writer.undefined else v for v in writer.borrowed
    ]
    comments = [f"# Define these first: {', '.join(needs)}"] if needs else []
    return "\n".join([*writer.import_lines(), "", *comments, *lines, name])


class _Data:
    """The `arguments` and `keywords` that load the unedited points, after its `lines`."""

    def __init__(self, session: Session, writer: Writer) -> None:
        revision, self._writer = session.history.current, writer
        source = _unedited(revision)
        self.loaded = loaded = source.dataset
        self.lines: list[str] = []
        self.keywords: dict[str, Any] = {}
        self.is_named, self.is_table = loaded.sample is not None, False
        if loaded.sample is not None:
            usual = DATASETS[loaded.name].make().sample or loaded.sample
            options = zip(loaded.sample._asdict().items(), usual, strict=True)
            self.arguments: list[Any] = [loaded.name]
            self.keywords = {name: value for (name, value), default in options if value != default}
        else:
            self.arguments, self.is_table = self._parts(loaded, source.data, source.target, "")
        if (test := revision.test) is not None:
            X, y = source.test if isinstance(source.test, tuple) else (source.test, None)
            parts = self._parts(test, X, y, "_test")[0]
            self.keywords["test"] = parts[0] if len(parts) == 1 else tuple(parts)

    def _parts(self, data: Dataset, given: Any, target: Any, suffix: str) -> tuple[list[Any], bool]:
        """The features and any target, as the user's own or written out; and if that is a table."""
        writer, rows = self._writer, _rows_of(data)
        size = np.prod(rows.shape) if hasattr(rows, "shape") else len(rows)
        if given is not None and size > (FEW_CELLS if writer.has(given) else MOST_CELLS):
            what = f"the {len(data.X):,} rows that you passed"
            parts = [writer.borrow(given, f"X{suffix}", what)]
            if target is not None:
                is_column = isinstance(target, str | int | np.integer)
                parts += [
                    target if is_column else writer.borrow(target, f"y{suffix}", "its target")
                ]
            return parts, tables.has_column_names(given)

        is_listed = isinstance(rows, np.ndarray) and data.encoding is None
        written = {f"points{suffix}": rows if is_listed else writer.container(rows)}
        if data.y is not None:
            index = getattr(rows, "index", None) if hasattr(rows, "iloc") else None
            column = pd.Series(data.y, index, name=data.target_name)
            is_plain = data.target_name == "y"
            written[f"targets{suffix}"] = data.y if is_plain else writer.container(column)
        names = [Code(writer.unused(name)) for name in written]
        self.lines += map(writer.block, (f"{name} = " for name in names), written.values())
        return list(names), tables.has_column_names(rows)


def _unedited(revision: Revision) -> Source:
    """The points as they were loaded, for the present task and with the present classes."""
    source, now = revision.source, revision.dataset
    with suppress(ValueError):
        loaded = load(source.dataset, task=now.task)
        if loaded.classes is None or np.array_equal(loaded.classes, np.asarray(now.classes)):
            return replace(source, dataset=loaded)
    # Edits under regression have made other classes. An edit of classes can use only those that
    # there are, so each gets a row to begin with, and the edits then put the targets right.
    classes, old = np.asarray(now.classes), np.asarray(source.dataset.y)
    y = classes[(old[:, None] == classes).argmax(axis=1)]
    y[: len(classes)] = classes[: len(y)]
    return Source(replace(source.dataset.with_target_of(now), y=y), test=source.test)


def _rows_of(data: Dataset) -> Any:
    """The points in the form that the model's first step takes."""
    if data.encoding is not None:
        return tables.take(data.encoding.table, data.encoding.rows)
    if data.dtypes is not None:
        return pd.DataFrame(data.X, data.index, list(data.dtypes)).astype(data.dtypes)
    has_names = data.feature_names != default_feature_names(data.X.shape[1])
    return pd.DataFrame(data.X, data.index, data.feature_names) if has_names else data.X


def _model(experiment: Experiment, among: Sequence[Experiment], is_table: bool) -> Any:
    """The variant's name if keywords can say the rest, or else an estimator or a Pipeline.

    A table never gets a name, which would leave its preparation unwritten.
    """
    settings, data = experiment.settings, experiment.data
    model = settings.model()
    apart = {
        n for n in _SETTINGS if any(getattr(e.settings, n) != getattr(settings, n) for e in among)
    }
    has_steps = data.points.encoding is not None or len(data.steps) > settings.standardise
    if is_table or has_steps or (data.steps and "standardise" in apart):
        return data.whole(model)
    has_others = changed_parameters(model).keys() & settings.others.keys()
    differs = any(map(settings.applies, apart))
    is_special = type(model).__name__ != model.variant.estimator  # Such as LinearSVC.
    return model if is_special or has_others or differs else settings.variant


def _overrides(
    wanted: Sequence[Settings], models: Sequence[Any], named: Dataset | None
) -> dict[str, Any]:
    """The settings that all models share, and that one of them would not get by itself."""
    opened = [Settings.of(model) for model in models]
    opened = opened if named is None else [each.for_data(named) for each in opened]
    overrides = {}
    for name in _SETTINGS:  # In this order, since the kernel moves the starting values after it.
        value = getattr(wanted[0], name)
        is_shared = all(getattr(each, name) == value for each in wanted)
        if is_shared and any(getattr(each, name) != value for each in opened):
            overrides[name] = value
            opened = [each.changed(**{name: value}) for each in opened]
    return overrides


def _edits(loaded: Dataset, now: Dataset) -> Iterator[tuple[Any, ...]]:
    """The calls that turn `loaded` into `now`. Edits keep the rows in order, and add at the end."""
    if loaded is now:
        return
    labels, kept = iter(enumerate(_identities(loaded))), []
    for label in _identities(now):
        if (row := next((row for row, own in labels if own == label), None)) is None:
            break
        kept.append(row)
    changes: list[tuple[Any, ...]] = [
        ("remove_point", row) for row in np.setdiff1d(range(len(loaded.X)), kept)[::-1]
    ]
    if now.y is not None and loaded.y is not None:
        relabelled = np.flatnonzero(loaded.y[kept] != now.y[: len(kept)])
        changes += [("set_target", row, now.y[row]) for row in relabelled]
    # Last, since the edits above decide the training rows, and so an encoder's features.
    if now.encoding is None:
        moved = np.flatnonzero((loaded.X[kept] != now.X[: len(kept)]).any(axis=1))
    else:  # An encoder that is fitted on other rows changes points that nobody has moved.
        moved = np.flatnonzero(~is_as_in_table(now)[: len(kept)])
    changes += [("move_point", row, now.X[row]) for row in moved]
    # An encoder still learns from the row of a point that was moved.
    if len(changes) > len(kept) + 1 and not (kept and now.encoding):
        changes, kept = [("clear",)], []
    yield from changes
    for row in range(len(kept), len(now.X)):
        yield ("add_point", now.X[row], *(() if now.y is None else [now.y[row]]))


def _identities(data: Dataset) -> list[Any]:
    return (data.index if data.encoding is None else data.encoding.rows).tolist()


def _hand_picked(experiment: Experiment) -> Iterator[tuple[int, list[int]]]:
    """The step that each move by hand started from, and its rows."""
    if (trace := experiment.trace) is not None:
        for step, variables in trace.hand_picked:
            yield step, trace.rows[trace.dual.point[list(variables)]].tolist()
