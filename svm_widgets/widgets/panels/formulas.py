"""The problem in LaTeX, with its numbers at this step and its optimality conditions checked."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from html import escape
from typing import TYPE_CHECKING, NamedTuple

import ipywidgets as widgets

from svm_widgets.experiments import conditions
from svm_widgets.variants.formulas import Formulas
from svm_widgets.widgets import theme
from svm_widgets.widgets.panels.annotated import ControlledPanel

if TYPE_CHECKING:
    from svm_widgets.experiments.frame import Frame
    from svm_widgets.experiments.notation import Notation
    from svm_widgets.experiments.scene import Scene
    from svm_widgets.widgets.selection import Selection

Reading = Callable[["Frame", "Notation"], str]


def _table(rows: Iterable[Iterable[str]]) -> str:
    cells = ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


def _checks(frame: Frame, notation: Notation) -> str:
    return _table(
        map(escape, (check.source, check.statement, check.reading, "✓" if check.holds else "✗"))
        for check in conditions.conditions(frame, notation)
    )


def _names(frame: Frame, notation: Notation) -> str:
    names = conditions.scikit_learn_names(frame, notation)
    cells = [
        (f"<div class='svmw-symbol'>{escape(symbol)} →</div>", f"<code>{escape(name)}</code>")
        for symbol, name in names
    ]
    half = (len(cells) + 1) // 2
    cells.append(("", ""))
    rows = (cells[i] + cells[i + half] for i in range(half))
    return "In scikit-learn, and in our estimators:" + _table(rows)


def _sentence(reading: Reading) -> Reading:
    return lambda frame, notation: escape(reading(frame, notation))


class _Page(NamedTuple):
    """LaTeX stays still during a solve, because it is slow to set; the HTML under it changes."""

    latex: Callable[[Formulas], list[str]] | None
    html: Reading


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

    def __init__(self, selection: Selection) -> None:
        super().__init__(selection)
        self.page = widgets.ToggleButtons(options=[*_PAGES, "All"])
        self.sections = {
            name: widgets.VBox([widgets.HTMLMath(), widgets.HTML()]) for name in _PAGES
        }
        self.body = theme.styled(widgets.VBox(), "svmw-formulas")
        tools = theme.styled(widgets.HBox([self.page]), "svmw-view-tools")
        self.widget = theme.styled(widgets.VBox([tools, self.body]), "svmw-view-stack")
        self.redraw_on(self.page)

    def draw(self, scene: Scene) -> None:
        self.scene, frame, notation = scene, scene.standing, scene.notation
        names = list(_PAGES) if self.page.value == "All" else [self.page.value]
        formulas = conditions.formulas(frame, notation)
        for name in names:
            page, (still, live) = _PAGES[name], self.sections[name].children
            lines = page.latex(formulas) if page.latex else []
            heading = f"<b>{name}</b>" if len(names) > 1 else ""
            still.value = heading + "".join(rf"<div>\({line}\)</div>" for line in lines)
            live.value = page.html(frame, notation)
        self.body.children = [self.sections[name] for name in names]
        self.headline = conditions.settings(frame, notation)
