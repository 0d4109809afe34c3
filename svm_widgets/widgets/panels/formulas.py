"""The problem in LaTeX, with its numbers at this step and its optimality conditions checked."""

from __future__ import annotations

from collections.abc import Callable
from html import escape
from typing import TYPE_CHECKING, NamedTuple

import ipywidgets as widgets

from svm_widgets.export import Block, Heading, Maths, Table
from svm_widgets.variants.formulas import Formulas
from svm_widgets.viewdata import formulas as conditions
from svm_widgets.widgets.panels.point_chart import ControlledPanel
from svm_widgets.widgets.toolkit import theme

if TYPE_CHECKING:
    from svm_widgets.session.scene import Scene
    from svm_widgets.traces.frame import Frame
    from svm_widgets.traces.notation import Notation

_ARROW = "→"
Reading = Callable[["Frame", "Notation"], list[str | Table]]


def _checks(frame: Frame, notation: Notation) -> list[str | Table]:
    checks = conditions.conditions(frame, notation)
    return [Table([(c.source, c.statement, c.reading, "✓" if c.holds else "✗") for c in checks])]


def _names(frame: Frame, notation: Notation) -> list[str | Table]:
    names = conditions.scikit_learn_names(frame, notation)
    cells = [(f"{symbol} {_ARROW}", name) for symbol, name in names] + [("", "")]
    half = len(cells) // 2
    rows = [cells[i] + cells[i + half] for i in range(half)]
    return ["In scikit-learn, and in our estimators:", Table(rows)]


def _sentence(reading: Callable[[Frame, Notation], str]) -> Reading:
    return lambda frame, notation: [reading(frame, notation)]


def _html(block: str | Table) -> str:
    if isinstance(block, str):
        return escape(block)
    rows = ("".join(map(_cell, row, ["", *row])) for row in block.rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _cell(text: str, before: str) -> str:
    """An arrow leads from a symbol to a name in code."""
    if text.endswith(_ARROW):
        return f"<td><div class='svmw-symbol'>{escape(text)}</div></td>"
    is_code = before.endswith(_ARROW)
    return f"<td><code>{escape(text)}</code></td>" if is_code else f"<td>{escape(text)}</td>"


class _Page(NamedTuple):
    """LaTeX stays still during a solve, because it is slow to set; the text under it changes."""

    latex: Callable[[Formulas], list[str]] | None
    reading: Reading


_PAGES = {
    "Primal": _Page(Formulas.primal, _sentence(conditions.primal_terms)),
    "Lagrangian": _Page(Formulas.lagrangian, _sentence(conditions.saddle)),
    "Dual": _Page(Formulas.dual, _sentence(conditions.dual_value)),
    "Solution": _Page(Formulas.solution, _sentence(conditions.solution)),
    "Checks": _Page(None, _checks),
    "Names": _Page(None, _names),
}


class FormulasPanel(ControlledPanel):
    """`page` chooses what is shown: a key of `sections`, or "All"."""

    name = "formulas"
    title = "Formulas"
    refresh_limit = 5

    def build(self) -> None:
        self.page = widgets.ToggleButtons(options=[*_PAGES, "All"])
        self.sections = {
            name: widgets.VBox([widgets.HTMLMath(), widgets.HTML()]) for name in _PAGES
        }
        self.body = theme.styled(widgets.VBox(), "svmw-formulas")
        tools = theme.styled(widgets.HBox([self.page]), "svmw-view-tools")
        self.widget = theme.styled(widgets.VBox([tools, self.body]), "svmw-view-stack")
        self.redraw_on(self.page)
        self._blocks: list[Block] = []

    def draw(self, scene: Scene) -> None:
        self.scene, frame, notation = scene, scene.current, scene.notation
        names = list(_PAGES) if self.page.value == "All" else [self.page.value]
        formulas = conditions.formulas(frame, notation)
        self._blocks = []
        for name in names:
            page, (still, live) = _PAGES[name], self.sections[name].children
            lines = page.latex(formulas) if page.latex else []
            heading = f"<b>{name}</b>" if len(names) > 1 else ""
            still.value = heading + "".join(rf"<div>\({line}\)</div>" for line in lines)
            reading = page.reading(frame, notation)
            live.value = "".join(map(_html, reading))
            self._blocks += [*[Heading(name)] * bool(heading), *map(Maths, lines), *reading]
        self.body.children = [self.sections[name] for name in names]
        self.headline = conditions.settings(frame, notation)

    def blocks(self) -> list[Block]:
        return self._blocks
