"""The widget that explorers and comparisons both are: a study, and a dashboard that shows it."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar

import ipywidgets as widgets
from IPython.display import display

from svm_widgets.session.session import Session
from svm_widgets.widgets import recipe
from svm_widgets.widgets.adjusting import Adjustable
from svm_widgets.widgets.dashboard import Dashboard
from svm_widgets.widgets.editing import Editable
from svm_widgets.widgets.host import Host
from svm_widgets.widgets.lifetime import Lifetime
from svm_widgets.widgets.saving import Saver
from svm_widgets.widgets.stepping import Steppable
from svm_widgets.widgets.toolkit import theme


class BaseExplorer(Adjustable, Steppable, Editable, widgets.VBox):
    """The root widget. It builds its dashboard when it is shown, and frees it when it is not."""

    dashboard_class: ClassVar[type[Dashboard]]

    def __init__(self, session: Session, **display_settings: Any) -> None:
        self._attach(session)
        self.keeping = Saver(self)
        self.host = Host(self)
        checked = self._checked_display(display_settings)
        super().__init__(_view_count=0)
        self._lifetime = Lifetime(self)
        self.add_class(theme.ROOT_CLASS)
        with self.changing():
            for name, value in checked.items():
                setattr(self, name, value)
        try:
            self.wake()
        except BaseException:
            self.close()  # Nobody else holds it, and ipywidgets would keep it for ever.
            raise

    def save(
        self, path: str | os.PathLike[str], steps: Iterable[int] | None = None, speed: float = 8
    ) -> Path:
        """Save the charts on screen as .png, .svg or .pdf, or the solve as .gif or .html.

        An animation shows `steps` at `speed` a second; by default all, or an even sample of many.
        """
        return self.keeping.save(path, steps, speed)

    def to_code(self) -> str:
        """A notebook cell that rebuilds this state: points, settings, views and steps."""
        return recipe.to_code(self)

    def wake(self) -> Dashboard:
        """The dashboard, built anew if it has been freed."""
        with self.dispatcher.lock:
            if self.comm is None:
                self.layout = widgets.Layout()
                self._view_count = 0
                self.open()
            if self.dashboard is None:
                self.dashboard = self.dashboard_class(self)
                self._draw(self.dashboard)
            return self.dashboard

    def sleep(self) -> None:
        """Free the dashboard and keep the study."""
        with self.dispatcher.lock:
            dashboard, self.dashboard = self.dashboard, None
            if dashboard is not None:
                dashboard.close()
            self.pointer.on_click = self.pointer.toggle_pin  # The tools' handler holds the charts.
            self.keeping.still.rest()
            if self.session.solving.is_pending:
                self.session.solving.start_again()
            self.session.solving.stop()

    def close(self) -> None:
        """Remove the output and free every widget. Displaying the board again rebuilds them."""
        if self.comm is not None:
            self.sleep()
            self._lifetime.end()
            self.keeping.still.close()
            super().close()
            self.layout.close()

    def _ipython_display_(self) -> None:
        self.wake()
        self._lifetime.displayed()
        display(super()._repr_mimebundle_(), raw=True)
        self.keeping.still.display()
