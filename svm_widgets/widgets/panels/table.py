"""A row per point, sortable and paged."""

from html import escape

import ipywidgets as widgets
import numpy as np

from svm_widgets.export import Block, TextTable
from svm_widgets.session.class_problems import label_text
from svm_widgets.session.scene import Scene
from svm_widgets.traces.notation import number
from svm_widgets.traces.shown import Shown
from svm_widgets.viewdata.table import columns, sorted_points
from svm_widgets.widgets.panels.side import SideView
from svm_widgets.widgets.toolkit import theme

PAGE_ROWS = 20


class TablePanel(SideView):
    """`sort_by`, `descending` and `page` are its controls. A click on a row pins its point."""

    name = "table"
    title = "Table of points"
    refresh_limit = 5

    def build(self) -> None:
        self.sort_by = widgets.Dropdown(options=[("by point", "point")], tooltip="Sort")
        self.descending = widgets.Checkbox(description="reverse", indent=False)
        self.page = widgets.BoundedIntText(value=1, min=1, max=1, description="page")
        self.html = widgets.HTML()
        # HTML reports no clicks, so each row has a clear button lying over it.
        self.row_buttons = [widgets.Button(tooltip="Pin this point") for _ in range(PAGE_ROWS)]
        for row, button in enumerate(self.row_buttons):
            button.on_click(lambda _, row=row: self._on_row(row))
        self.buttons = theme.styled(widgets.VBox(), "svmw-row-buttons")
        body = theme.styled(widgets.Box([self.html, self.buttons]), "svmw-table")
        self.assemble(self.sort_by, self.descending, self.page, body=body)
        self.points = np.empty(0, int)

    def draw(self, scene: Scene) -> None:
        self.scene = scene
        self.columns = columns(scene.current, scene.notation, scene.dataset)
        # These follow from the multipliers, so the style sheet drops them from a crowded table.
        spare = Shown(scene.current, scene.notation).slack_multipliers
        self._minor = spare.keys() - {self.sort_by.value} if len(self.columns) > 8 else set()
        self.offer(self.sort_by, [(f"by {name}", name) for name in self.columns])
        order = sorted_points(self.columns[self.sort_by.value], self.descending.value)
        with self.adjusting():
            self.page.max = -(-len(order) // PAGE_ROWS)
        first = (self.page.value - 1) * PAGE_ROWS
        self.points = order[first : first + PAGE_ROWS]
        self.buttons.children = self.row_buttons[: len(self.points)]
        self.headline = f"{first + 1:,} to {first + len(self.points):,} of {len(order):,}"
        self.highlight(self.pointer.point)

    def highlight(self, point: int | None) -> None:
        if self.scene is None:
            return
        styles = dict.fromkeys(self.scene.spotlight, "svmw-moved") | {point: "svmw-lit"}
        head = self._cells("th", list(self.columns))
        body = "".join(self._row(each, styles.get(each, "")) for each in self.points)
        # The lit point stays in sight, whichever page it is on and however far that is scrolled.
        foot = ""
        if point is not None and point < len(self.columns["point"]):
            foot = f"<tfoot>{self._row(point, 'svmw-lit')}</tfoot>"
        self.html.value = (
            f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody>{foot}</table>"
        )

    def blocks(self) -> list[Block]:
        return [TextTable([list(self.columns), *map(self._texts, self.points)], is_list=True)]

    def _texts(self, point: int) -> list[str]:
        return [
            (number if column.dtype.kind == "f" else label_text)(column[point])
            for column in self.columns.values()
        ]

    def _row(self, point: int, style: str) -> str:
        return f'<tr class="{style}">{self._cells("td", self._texts(point))}</tr>'

    def _cells(self, tag: str, texts: list[str]) -> str:
        marks = (' class="svmw-minor"' if name in self._minor else "" for name in self.columns)
        pairs = zip(marks, texts, strict=True)
        return "".join(f"<{tag}{mark}>{escape(text)}</{tag}>" for mark, text in pairs)

    def _on_row(self, row: int) -> None:
        if row < len(self.points):
            self.pointer.click(int(self.points[row]))
