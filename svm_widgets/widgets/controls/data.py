"""The row of controls that data with many features, many classes or uneven scales calls for."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets

from svm_widgets.session.class_problems import problem_title
from svm_widgets.session.projection import COMPONENTS, EXACT, Axes, resolved
from svm_widgets.widgets.toolkit.inputs import Input, Kit, set_class
from svm_widgets.widgets.toolkit.theme import put

if TYPE_CHECKING:
    from svm_widgets.widgets.base import BaseExplorer

DATA_ROW = ("axes", "classes", "multiclass", "standardise", "split")
SHARES = (0.0, 0.1, 0.2, 0.25, 0.3, 0.5)
SCHEMES = (("one-vs-one", "ovo"), ("one-vs-rest", "ovr"))


class DataControls:
    def __init__(self, board: BaseExplorer, kit: Kit) -> None:
        self.board, self.kit = board, kit
        self.inputs: dict[str, Input] = {}
        self.widget = kit.row([], "svmw-row", "svmw-menus", "svmw-data-row")

    def draw(self) -> None:
        children = tuple(
            widget for name in self.shown() for widget in getattr(self, f"_draw_{name}")()
        )
        put(self.widget, children=children)
        set_class(self.widget, "svmw-hidden", not children)

    def shown(self) -> list[str]:
        """The small made-up data sets go without, unless one of these is asked for or in use."""
        board, session = self.board, self.board.session
        first = session.experiments[0]
        if board.controls is None and session.history.current.is_made_up:
            in_use = board.standardise or board.split or board.axes != "auto"
            if not (in_use or first.problems or first.data.scale_hint or "score" in board.views):
                return []
        applies = {
            "axes": "data" in board.views,
            "classes": bool(first.problems) and self._is_shared("multiclass"),
            "multiclass": bool(first.problems),
            "split": first.test is None,
        }
        return [
            name
            for name in DATA_ROW
            if board.shows(name) and applies.get(name, True) and self._is_shared(name)
        ]

    def _is_shared(self, name: str) -> bool:
        return len({getattr(model, name, None) for model in self.board.session.settings}) == 1

    def _menu(
        self,
        name: str,
        tooltip: str,
        options: Iterable[tuple[str, Any]],
        value: Any,
        action: Callable[[Any], object] | None = None,
    ) -> widgets.Widget:
        if name not in self.inputs:
            action = action or (lambda chosen: self.board.update(**{name: chosen}))
            style = f"svmw-control-{name}"
            self.inputs[name] = self.kit.input(widgets.Dropdown, action, style, tooltip=tooltip)
        self.inputs[name].show(value, options=tuple(options))
        return self.inputs[name].widget

    def _draw_axes(self) -> list[widgets.Widget]:
        dataset = self.board.session.history.dataset
        axes, names = resolved(dataset, self.board.session.axes), dataset.feature_names
        exact = "predicted vs actual" if dataset.task == "regression" else "f of each point"
        options: list[tuple[str, Any]] = [(f"{exact} (exact)", EXACT)]
        options += [("principal components", COMPONENTS)] * (len(names) > 1)
        options += [(f"→ {name}", (name,)) for name in names]
        across = axes if isinstance(axes, str) else axes[:1]
        menus = [self._menu("axes", "What the data view shows", options, across, self._set_across)]
        if not isinstance(axes, str) and len(names) > 1:
            upwards: list[tuple[str, Axes]] = [
                (f"↑ {name}", (axes[0], name)) for name in names if name != axes[0]
            ]
            upwards.append((f"↑ {dataset.target_name or 'nothing'}", axes[:1]))
            menus.append(self._menu("upwards", "The axis upwards", upwards, axes, self._set_axes))
        return menus

    def _set_axes(self, axes: Any) -> None:
        self.board.update(axes=axes)

    def _set_across(self, across: Any) -> None:
        """Choosing a feature keeps the axis upwards where it can."""
        dataset = self.board.session.history.dataset
        old = resolved(dataset, self.board.session.axes)
        if isinstance(across, str) or (not isinstance(old, str) and len(old) == 1):
            self._set_axes(across)
            return
        candidates = dataset.feature_names if isinstance(old, str) else old[::-1]
        self._set_axes((*across, *[name for name in candidates if name not in across][:1]))

    def _draw_classes(self) -> list[widgets.Widget]:
        first = self.board.session.experiments[0]
        options = [(problem_title(problem), problem) for problem in first.problems]
        return [self._menu("classes", "The problem to step through", options, first.classes)]

    def _draw_multiclass(self) -> list[widgets.Widget]:
        return [self._menu("multiclass", "How classes are paired", SCHEMES, self.board.multiclass)]

    def _draw_split(self) -> list[widgets.Widget]:
        shares = sorted({*SHARES, self.board.split})
        options = [(f"hold out {s:.0%}" if s else "train on all rows", s) for s in shares]
        return [self._menu("split", "Rows held out for testing", options, self.board.split)]

    def _draw_standardise(self) -> list[widgets.Widget]:
        if "standardise" not in self.inputs:
            self.inputs["standardise"] = self.kit.input(
                widgets.Checkbox,
                lambda on: self.board.update(standardise=on),
                "svmw-control-standardise",
                description="standardise",
                tooltip="Scale each feature to mean 0 and variance 1 on the training rows",
                indent=False,
            )
        self.inputs["standardise"].show(self.board.standardise)
        return [self.inputs["standardise"].widget]
