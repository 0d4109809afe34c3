"""Turning a session to other data."""

from collections.abc import Sequence
from typing import Any

import joblib

from svm_widgets import datasets
from svm_widgets.session.history import Revision, is_made_up
from svm_widgets.session.session import Session
from svm_widgets.session.settings import Settings
from svm_widgets.session.source import Source

NAMED_DATA_GAMMA = 0.5


def turn_to(session: Session, data: Any, target: Any, test: Any) -> None:
    """Give a session other data. A table goes through its model's first steps."""
    encoder = None if isinstance(data, str) else _encoder(session.settings)
    dataset, was_made_up = (
        datasets.load(data, target, None, encoder),
        session.history.current.is_made_up,
    )
    session.history.load(_revision(Source(dataset, data, target, test)))
    if was_made_up and not is_made_up(dataset.name):
        session.settings = [
            each.changed(gamma="scale") if each.gamma == NAMED_DATA_GAMMA else each
            for each in session.settings
        ]


def _revision(source: Source) -> Revision:
    test = None if source.test is None else datasets.load_test(source.test, source.dataset)
    return Revision.loaded(source, test)


def _encoder(models: Sequence[Settings]) -> Any:
    """The steps that make numbers of the table, which the models have to share."""
    encoders = [model.own and model.own.adopted.encoder for model in models]
    if len({joblib.hash(encoder) for encoder in encoders if any(encoders)}) > 1:
        raise ValueError(
            "The models turn the table into different features, so they cannot share their points; "
            "give each Pipeline the same imputers, encoders and ColumnTransformer."
        )
    return encoders[0]
