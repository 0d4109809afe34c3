"""The problem written out, with its numbers at this step and its optimality conditions checked."""

from collections.abc import Callable
from functools import lru_cache
from html import escape
from typing import NamedTuple

import ipywidgets as widgets

from svm_widgets.export import Block, Heading, Maths, TextTable
from svm_widgets.session.scene import Scene
from svm_widgets.traces.frame import Frame
from svm_widgets.traces.notation import Notation
from svm_widgets.variants.formulas import BREAK, Formulas
from svm_widgets.viewdata import formulas as numbers
from svm_widgets.widgets.panels.side import SideView
from svm_widgets.widgets.toolkit import theme

Reading = str | TextTable


def _dual(frame: Frame, notation: Notation) -> list[Reading]:
    rows = numbers.dual_numbers(frame, notation)
    return [numbers.dual_value(frame, notation), TextTable(rows, is_list=True) if rows else ""]


def _solution(frame: Frame, notation: Notation) -> list[Reading]:
    return [numbers.solution(frame, notation), numbers.expansion(frame, notation)]


def _checks(frame: Frame, notation: Notation) -> list[Reading]:
    checks = numbers.conditions(frame, notation)
    return [
        TextTable([("✓" if c.holds else "✗", c.source, c.statement, c.reading) for c in checks])
    ]


def _names(frame: Frame, notation: Notation) -> list[Reading]:
    return ["In scikit-learn, and here:", TextTable(numbers.scikit_learn_names(frame, notation))]


@lru_cache(maxsize=128)
def _mathml(line: str) -> str:
    """Browsers set MathML themselves, but do not wrap it, so a line is sent in pieces."""
    # Only a notebook that shows formulas waits for this import.
    from latex2mathml.converter import convert

    pieces = (convert(piece) for piece in line.replace(r"\|", r"\Vert ").split(BREAK))
    # Where a host's MathJax 2 reads the formula again, as in Notebook 6, it fails on &nbsp;.
    return f"<p>{' '.join(pieces)}</p>".replace("&#x000A0;", "&#x2005;")


def _html(reading: Reading) -> str:
    if isinstance(reading, str):
        return f"<p>{escape(reading)}</p>"
    rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in reading.rows)
    style = ' class="svmw-numbers"' if reading.is_list else ""
    return f"<table{style}>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


class Page(NamedTuple):
    """The formulas stay still during a solve, and the readings under them change."""

    latex: Callable[[Formulas], list[str]]
    readings: Callable[[Frame, Notation], list[Reading]]


PAGES = {
    "Primal": Page(Formulas.primal, lambda *shown: [numbers.primal_terms(*shown)]),
    "Lagrangian": Page(Formulas.lagrangian, lambda *shown: [numbers.saddle(*shown)]),
    "Dual": Page(Formulas.dual, _dual),
    "Solution": Page(Formulas.solution, _solution),
    "Checks": Page(lambda _: [], _checks),
    "Names": Page(lambda _: [], _names),
}


class FormulasPanel(SideView):
    """`page` chooses what is shown: a key of `sections`, or "All"."""

    name = "formulas"
    title = "Formulas"
    refresh_limit = 5

    def build(self) -> None:
        self.page = widgets.Dropdown(options=[*PAGES, "All"], tooltip="Page")
        self.sections = {name: widgets.VBox([widgets.HTML(), widgets.HTML()]) for name in PAGES}
        self.assemble(self.page, body=theme.styled(widgets.VBox(), "svmw-formulas"))
        self._blocks: list[Block] = []

    def draw(self, scene: Scene) -> None:
        self.scene, frame, notation = scene, scene.current, scene.notation
        names = list(PAGES) if self.page.value == "All" else [self.page.value]
        formulas, self._blocks = numbers.formulas(frame, notation), []
        for name in names:
            page, (still, live) = PAGES[name], self.sections[name].children
            lines, readings = (
                page.latex(formulas),
                list(filter(None, page.readings(frame, notation))),
            )
            headings = [Heading(name)] if len(names) > 1 else []
            still.value = "".join([*(f"<b>{h.words}</b>" for h in headings), *map(_mathml, lines)])
            live.value = "".join(map(_html, readings))
            self._blocks += [*headings, *map(Maths, lines), *readings]
        self.body.children = [self.sections[name] for name in names]
        self.headline = numbers.settings(frame, notation)

    def blocks(self) -> list[Block]:
        return self._blocks
