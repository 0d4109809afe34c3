"""The notes under the charts, each with a button that follows its advice."""

from collections.abc import Sequence
from functools import partial
from html import escape
from typing import NamedTuple

import ipywidgets as widgets

from svm_widgets.datasets.default_steps import Report
from svm_widgets.errors import Advice
from svm_widgets.session.experiment import Experiment
from svm_widgets.solvers.jobs import Job
from svm_widgets.traces.notation import NOTATIONS
from svm_widgets.viewdata.notes import has_untried_advice, notes, try_advice
from svm_widgets.viewdata.status import LETTERS
from svm_widgets.widgets.controller import Controller
from svm_widgets.widgets.toolkit.inputs import Kit, show_if, write
from svm_widgets.widgets.toolkit.theme import put

UNFOLDED = 2
# Advice is tried once the hand has rested for this many seconds.
REST = 0.3


class Note(NamedTuple):
    advice: Advice
    model: int | None
    """The compared model that it is about; None for all."""


class Notes:
    def __init__(self, controller: Controller, kit: Kit) -> None:
        self.controller, self.kit = controller, kit
        self.shown: list[Note] = []
        self.rows: list[widgets.HBox] = []
        self.fold = kit.button("Show or hide the other notes", self._toggle, "svmw-link")
        self.widget = kit.column([], "svmw-notes")
        self.report = kit.text("svmw-report")
        self._is_open = False
        self._tuned: Sequence[str] = ()
        self._trying: list[Experiment] = []
        self._job: Job | None = None

    def draw(self, tuned: Sequence[str]) -> None:
        """No hint touches the parameters that a search on screen has `tuned`."""
        self._tuned, self.shown = tuned, self._gather(tuned)
        is_folded = len(self.shown) > UNFOLDED and not self._is_open
        visible = self.shown[: UNFOLDED - 1] if is_folded else self.shown
        rows = [self._draw_row(at, note.advice) for at, note in enumerate(visible)]
        if len(self.shown) > UNFOLDED:
            hidden = len(self.shown) - len(visible)
            put(self.fold, description=f"{hidden} more notes" if hidden else "Fewer notes")
            rows.append(self.fold)
        experiments = self.controller.session.experiments
        if report := experiments[0].data.report:
            put(self.report, value=_details(report))
            rows.append(self.report)
        put(self.widget, children=tuple(rows))
        if experiments is not self._trying:
            self.stop()
            self._trying = experiments
            if any(map(has_untried_advice, experiments)):
                self.controller.dispatcher.post_later(REST, partial(self._try, experiments))

    def complete(self) -> list[Advice]:
        """What is on screen once all advice has been tried."""
        self.stop()
        for experiment in self.controller.session.experiments:
            try_advice(experiment)
        self.draw(self._tuned)
        report = self.controller.session.experiments[0].data.report
        return [note.advice for note in self.shown] + ([Advice(report.line)] if report else [])

    def stop(self) -> None:
        self._trying = []
        if self._job is not None:
            self._job.stop()

    def _gather(self, tuned: Sequence[str]) -> list[Note]:
        """Notes on all models come once, and then each model's own under its letter."""
        session = self.controller.session
        notation = NOTATIONS[session.display.notation]
        found = [
            [*notes(each, notation, tuple(tuned)), *_on_check(each, session.display.check)]
            for each in session.experiments
        ]
        shared = [advice for advice in found[0] if all(advice in own for own in found)]
        return [Note(advice, None) for advice in shared] + [
            Note(advice._replace(text=f"{LETTERS[model]}: {advice.text}"), model)
            for model, own in enumerate(found)
            for advice in own
            if advice not in shared
        ]

    def _draw_row(self, at: int, advice: Advice) -> widgets.HBox:
        if at == len(self.rows):
            follow = partial(self._follow, at)
            button = self.kit.button(
                "Follow this advice", follow, "svmw-apply", description="Do it"
            )
            self.rows.append(self.kit.row([self.kit.text(), button], "svmw-note"))
        text, button = self.rows[at].children
        write(text, advice.text)
        show_if(button, advice.settings)
        return self.rows[at]

    def _follow(self, at: int) -> None:
        for advice, model in self.shown[at : at + 1]:  # It may have gone since the click.
            with self.controller.changing() as session:
                session.change(model, **advice.settings)

    def _toggle(self) -> None:
        self._is_open = not self._is_open
        self.draw(self._tuned)

    def _try(self, experiments: list[Experiment]) -> None:
        if experiments is self._trying:
            self._job = Job(lambda: list(map(try_advice, experiments)))
            refresh = self.controller.refresh
            self._job.future.add_done_callback(lambda _: self.controller.post(refresh, key=self))


def _details(report: Report) -> str:
    """The line on how a table was prepared, which opens to a row for each column."""
    rows = "".join(f"<tr><th>{escape(k)}</th><td>{escape(v)}</td></tr>" for k, v in report.rows)
    table = f'<div tabindex="0"><table>{rows}</table></div>'
    return f"<details><summary>{escape(report.line)}</summary>{table}</details>"


def _on_check(experiment: Experiment, is_wanted: bool) -> list[Advice]:
    if not is_wanted or experiment.trace is None:
        return []
    if not experiment.is_checked:
        return [Advice("cvxopt is still solving; its solution will appear here.")]
    error = experiment.check.error
    return [] if error is None else [Advice(f"cvxopt cannot check this: {error}")]
