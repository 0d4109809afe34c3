"""Builds an explorer's dashboard when it is shown, and frees it when its output has gone."""

from functools import partial
from itertools import chain
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython

from svm_widgets.export import Sheet, Still
from svm_widgets.widgets.controller import Controller
from svm_widgets.widgets.dashboard import Dashboard
from svm_widgets.widgets.studio import Studio
from svm_widgets.widgets.toolkit.browser import Echo

# An output that is moved or shown again loses its view just before it gets the next.
GRACE = 1.0


class Lifetime:
    """Frees the charts when the root's last view goes, and rebuilds them when one comes.

    The empty root stays open, because a notebook that is closed and reopened asks for it again.
    It is closed too once every cell that displayed it has been run again.
    """

    def __init__(self, root: widgets.Box, controller: Controller, kind: type[Dashboard]) -> None:
        self.still = Still(self._latest_picture)
        self._picture: Sheet | str = ""
        self.root, self.controller, self._kind = root, controller, kind
        self.dashboard: Dashboard | None = None
        self._cells: set[str | None] = set()
        self._replaced = False
        self._epoch = 0
        root.add_class(self.still.name)
        root.observe(self._counted, "_view_count")

    def wake(self) -> Dashboard:
        """The dashboard, built anew if it has been freed."""
        root, controller = self.root, self.controller
        with controller.dispatcher.lock:
            if root.comm is None:
                root.layout, root._view_count = widgets.Layout(), 0
                root.open()
            if self.dashboard is None:
                with controller.changing():
                    controller.screen = self.dashboard = self._kind(controller, self.still.refresh)
                echo = Echo(layout=self.dashboard.kit.layout, _dom_classes=["svmw-hidden"])
                controller.dispatcher.echo = echo
                root.children = (*self.dashboard.children, echo)
            return self.dashboard

    def sleep(self) -> None:
        """Free the dashboard and keep the session."""
        controller, fitter = self.controller, self.controller.session.fitter
        with controller.dispatcher.lock:
            dashboard, self.dashboard, controller.screen = self.dashboard, None, None
            echo, controller.dispatcher.echo = controller.dispatcher.echo, None
            controller.player.playback.stop()
            self.root.children = ()
            for part in (dashboard, echo):
                if part is not None:
                    part.close()
            self.still.rest()
            if fitter.is_pending:
                fitter.start_again()
            fitter.stop()

    def end(self) -> None:
        """The root is about to be closed."""
        self.sleep()
        self.still.close()
        self._forget_cells()

    def displayed(self) -> None:
        self.wake()
        self._epoch += 1
        self._replaced = False
        shell = get_ipython()
        if hasattr(shell, "kernel"):
            if not self._cells:
                shell.events.register("pre_run_cell", self._before_cell)
            self._cells.add(shell.kernel.get_parent().get("metadata", {}).get("cellId"))

    def _latest_picture(self) -> Sheet | str:
        """The screen as it is, or last was. A still that is drawn only once waits for all work."""
        with self.controller.dispatcher.lock:
            if (dashboard := self.dashboard) is not None:
                if not self.still.is_following:
                    self.controller.settled()
                    for panel in chain(*dashboard.columns_to_keep()):
                        panel.wait()
                self._picture = Studio(dashboard).screen()
            return self._picture

    def _forget_cells(self) -> None:
        if self._cells:
            self._cells.clear()
            get_ipython().events.unregister("pre_run_cell", self._before_cell)

    def _before_cell(self, info: Any) -> None:
        # A page reload leaves the count of views too high, so a re-run is recognised by its cell.
        if info.cell_id is not None and self._cells == {info.cell_id}:
            self._forget_cells()
            self._replaced = True
            self._free_soon()
        elif info.cell_id is not None:
            self._cells.discard(info.cell_id)

    def _counted(self, _: object) -> None:
        # The count is reset while the root is closed, and no view goes then.
        if self.root.comm is not None:
            self.controller.post(self._views_changed)

    def _views_changed(self) -> None:
        if self._replaced:
            return
        if self.root._view_count:
            self._epoch += 1
            self.wake()
        else:
            self._free_soon()

    def _free_soon(self) -> None:
        self._epoch += 1
        dispatcher = self.controller.dispatcher
        if self.controller.player.playing:
            self.controller.player.pause()
        if dispatcher.is_live:
            dispatcher.post_later(GRACE, partial(self._free, self._epoch))
        else:
            self._free(self._epoch)

    def _free(self, epoch: int) -> None:
        if epoch == self._epoch and self._replaced:
            self.root.close()
        elif epoch == self._epoch:
            self.sleep()
