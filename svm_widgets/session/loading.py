"""From the user's arguments to the points of a session, at its opening or later."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from numbers import Integral
from typing import Any

from svm_widgets import datasets
from svm_widgets.datasets import DATASETS, SAMPLE_OPTIONS, Dataset, steps
from svm_widgets.errors import checked_number, choose
from svm_widgets.session.history import Revision
from svm_widgets.session.literals import Writer
from svm_widgets.session.session import Session
from svm_widgets.session.settings import Settings
from svm_widgets.session.source import Source


def turn_to(session: Session, data: Any, target: Any, test: Any, **sample: Any) -> None:
    """Give a session other data. The user's own goes through their model's first steps again."""
    models = () if isinstance(data, str) else session.settings
    dataset = loaded(drawn(data, sample), target, None, models)
    session.history.load(revision(Source(dataset, data, target, test)))


def resample(session: Session, **changes: Any) -> None:
    """Draw a named data set again, with another `n`, `noise` or `seed`. Edits are not kept."""
    source, task = session.history.current.source, session.history.dataset.task
    old = source.dataset
    sample = (old.sample._asdict() if old.sample else {}) | changes
    points = drawn(old.name if old.sample else old, sample)
    dataset = loaded(points, None, task, session.settings if old.encoding else ())
    session.history.load(revision(Source(dataset, old.name, None, source.test)))


def drawn(data: Any, sample: dict[str, Any]) -> Any:
    """The named data set with these of the `SAMPLE_OPTIONS`; with none, `data` itself."""
    for name in sample:
        choose("option", name, SAMPLE_OPTIONS)
        if not isinstance(data, str):
            raise ValueError(f"{name}= is for the data sets in sw.DATASETS; leave it out here.")
    if not sample:
        return data
    seed = sample.get("seed") or 0
    checked_number("seed", seed, lambda seed: seed >= 0, "a whole number from 0 up", Integral)
    named = DATASETS[choose("data set", data, DATASETS)]
    return named.make(sample.get("n"), sample.get("noise"), seed)


def revision(source: Source) -> Revision:
    dataset = source.dataset
    if source.test is not None:
        return Revision(source, dataset, datasets.load_test(source.test, dataset))
    if dataset.y is None and source.target is not None:
        with suppress(ValueError):  # A later variant can use the target, if that is a sound one.
            labelled = datasets.with_target(dataset, source.data, source.target)
            return Revision(replace(source, dataset=labelled), dataset, labelled=(labelled, None))
    return Revision(source, dataset)


def loaded(data: Any, target: Any, task: str | None, models: Sequence[Settings]) -> Dataset:
    """The points, which all models share, and with them any steps that make those of a table."""
    own = [model.own.steps if model.own else () for model in models]
    first = max(own, key=_reach, default=())
    is_bare = bool(models) and all(model.own for model in models)
    dataset = datasets.load(data, target, task, first if first or is_bare else None)
    if dataset.encoding is None or not dataset.encoding.is_own or len(own) == 1:
        return dataset
    writer, count = Writer({}), len(dataset.encoding.steps)
    if len({writer.literal([step for _, step in each[:count]]) for each in own}) == 1:
        return dataset
    # Functions of plain numbers can as well follow the points, each in its own model.
    if not steps.count_needing_table(first):
        with suppress(ValueError):
            if (plain := datasets.load(data, target, task, ())).encoding is None:
                return plain
    raise ValueError(
        "The models turn the table into different features, so they cannot share their "
        "points; start each Pipeline with the same imputers, encoders and functions."
    )


def _reach(own: Sequence[steps.Step]) -> tuple[int, bool, int]:
    """Greatest for the steps that most need the table itself."""
    return steps.count_needing_table(own), steps.may_read_table(own), len(own)
