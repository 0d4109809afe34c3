"""The views and the words of one model."""

import html

from svm_widgets.session.scene import Scene, Setup
from svm_widgets.viewdata import status
from svm_widgets.widgets.controller import Controller
from svm_widgets.widgets.panels.base import View
from svm_widgets.widgets.slot import Slot
from svm_widgets.widgets.toolkit.inputs import Kit, write
from svm_widgets.widgets.toolkit.theme import put


class ModelDisplay:
    def __init__(self, controller: Controller, kit: Kit) -> None:
        self.controller = controller
        self.panels: dict[type[View], View] = {}
        self.slots: list[Slot] = []
        """The slots that are on screen."""
        self.caption = kit.text("svmw-caption")
        self.figures = kit.text("svmw-figures")
        self.setup: Setup | None = None
        self.words = ""
        self._on_screen: list[View] = []

    @property
    def showing(self) -> list[View]:
        return [slot.panel for slot in self.slots if slot.panel is not None and slot.is_showing]

    def draw(self, setup: Setup) -> None:
        self.setup = setup
        self.hide_all_but([slot.panel for slot in self.slots if slot.panel is not None])
        for slot in self.slots:
            slot.draw(setup)
            slot.highlight(self._lit_point())

    def hide_all_but(self, panels: list[View]) -> None:
        """Tell the other panels that were on screen that they no longer are."""
        gone, self._on_screen = [each for each in self._on_screen if each not in panels], panels
        for panel in gone:
            panel.hidden()

    def write(self, remark: str | None) -> None:
        """Put what was last drawn into words."""
        setup, session = self.setup, self.controller.session
        if isinstance(setup, Scene):
            if len(session.settings) > 1:
                self.say(remark or status.summary(setup))
            else:
                self.say(remark or status.sentence(setup, at_rest=not session.is_stepping))
        elif setup is not None:
            experiment = setup.experiment
            # A refusal's cures are in the notes, once they have been tried.
            cause = experiment.refusal.cause if experiment.refusal else experiment.error
            is_repeated = remark in (None, experiment.error)
            self.say(f"{cause}" if is_repeated else f"{cause} {remark}", not experiment.is_pending)
        self._write_figures()

    def say(self, words: str, alarm: bool = False) -> None:
        self.words = words
        role = "alert" if alarm else "status"
        facts = html.escape(words, quote=False).split(" · ")
        # A comparison's narrow columns break their lines between facts.
        text = " · ".join(f"<span>{fact}</span>" for fact in facts) if facts[1:] else facts[0]
        put(self.caption, value=f'<div role="{role}">{text}</div>')

    def highlight(self) -> None:
        for slot in self.slots:
            slot.highlight(self._lit_point())
        self._write_figures()

    def _lit_point(self) -> int | None:
        return self.controller.pointer.among(len(self.setup.experiment.rows) if self.setup else 0)

    def _write_figures(self) -> None:
        for slot in self.slots:
            slot.write_headline()
        setup, point = self.setup, self._lit_point()
        is_alone = len(self.controller.session.settings) == 1
        facts = []
        if isinstance(setup, Scene) and (is_alone or point is not None or setup.check):
            facts = status.figures(setup, point)
        write(self.figures, " · ".join(facts))
