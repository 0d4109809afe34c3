"""A row per point, sortable and paged."""

from __future__ import annotations

from collections.abc import Callable
from html import escape
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
import numpy as np

from svm_widgets.export import Block, Table
from svm_widgets.traces.notation import number
from svm_widgets.viewdata.table import columns, slack_multipliers, sorted_points
from svm_widgets.widgets.panels.point_chart import ControlledPanel
from svm_widgets.widgets.toolkit import theme

if TYPE_CHECKING:
    from svm_widgets.session.scene import Scene

PAGE_ROWS = 20


def _writer(column: np.ndarray) -> Callable[[Any], str]:
    """How to write a column's cells: as text, or with one number of decimals throughout."""
    if column.dtype.kind != "f":
        return str
    largest = np.abs(column).max()
    if not 1e-3 <= largest < 1e6:
        return lambda value: number(value, 2)
    decimals = max(0, 2 - int(np.floor(np.log10(largest))))
    return lambda value: f"{value:.{decimals}f}".replace("-", "−") if value else "0"


class TablePanel(ControlledPanel):
    """`sort_by`, `descending` and `page` are its controls. A row's number pins its point."""

    name = "table"
    title = "Table of points"
    refresh_limit = 5

    def build(self) -> None:
        self.sort_by = widgets.Dropdown(options=["point"], description="sort by")
        self.descending = widgets.Checkbox(description="largest first", indent=False)
        self.page = widgets.BoundedIntText(value=1, min=1, max=1, description="page")
        self.pages = widgets.Label()
        self.html = widgets.HTML()
        # HTML reports no clicks, so each row has a clear button lying over it.
        self.row_buttons = [widgets.Button(tooltip="Pin this point") for _ in range(PAGE_ROWS)]
        for row, button in enumerate(self.row_buttons):
            button.on_click(lambda _, row=row: self._on_row(row))
        buttons = theme.styled(widgets.VBox(self.row_buttons), "svmw-row-buttons")
        body = theme.styled(widgets.Box([self.html, buttons]), "svmw-table")
        controls = [self.sort_by, self.descending, self.page, self.pages]
        tools = theme.styled(widgets.HBox(controls), "svmw-view-tools")
        self.widget = theme.styled(widgets.VBox([body, tools]), "svmw-view-stack")
        self.points = np.empty(0, int)
        self.redraw_on(self.sort_by, self.descending, self.page)

    def draw(self, scene: Scene) -> None:
        self.scene, frame = scene, scene.current
        self.columns = columns(frame, scene.notation, scene.dataset)
        self._writers = [(column, _writer(column)) for column in self.columns.values()]
        # These columns follow from the multipliers, so the style sheet drops them in a narrow slot.
        self._spare = len(slack_multipliers(frame, scene.notation))
        n_points = frame.trace.dual.n_points
        with self.adjusting():
            if self.sort_by.options != tuple(self.columns):
                chosen = self.sort_by.value
                self.sort_by.options = tuple(self.columns)
                self.sort_by.value = chosen if chosen in self.columns else "point"
            self.page.max = -(-n_points // PAGE_ROWS)
        self.pages.value = f"of {self.page.max:,}"
        order = sorted_points(self.columns[self.sort_by.value], self.descending.value)
        self.points = order[(self.page.value - 1) * PAGE_ROWS :][:PAGE_ROWS]
        self.headline = f"{np.count_nonzero(frame.role != 'inactive'):,} support vectors"
        self.highlight(self.pointer.point)

    def highlight(self, point: int | None) -> None:
        if self.scene is None:
            return
        frame = self.scene.frame
        moved = self.scene.spotlight
        head = "".join(f"<th>{escape(name)}</th>" for name in self.columns)
        rows = [
            self._row(each, "svmw-lit" if each == point else "svmw-moved" * (each in moved))
            for each in self.points
        ]
        # The lit point stays in sight, whichever page it is on and however far that is scrolled.
        is_lit = point is not None and point < frame.trace.dual.n_points
        foot = f"<tfoot>{self._row(point, 'svmw-lit')}</tfoot>" if is_lit else ""
        self.html.value = (
            f'<table class="svmw-spare-{self._spare}"><thead><tr>{head}</tr></thead>'
            f"<tbody>{''.join(rows)}</tbody>{foot}</table>"
        )

    def blocks(self) -> list[Block]:
        return [Table([list(self.columns), *map(self._texts, self.points)], is_list=True)]

    def _texts(self, point: int | None) -> list[str]:
        return [write(column[point]) for column, write in self._writers]

    def _row(self, point: int | None, style: str) -> str:
        cells = "".join(f"<td>{escape(text)}</td>" for text in self._texts(point))
        return f'<tr class="{style}">{cells}</tr>'

    def _on_row(self, row: int) -> None:
        if row < len(self.points):
            self.pointer.click(int(self.points[row]))
