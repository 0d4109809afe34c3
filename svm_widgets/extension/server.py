"""A Jupyter server extension that hands the packaged notebooks to the launcher tiles.

It only reads. The tiles write through Jupyter's contents service, with the user's own rights.
"""

import json
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import APIHandler
from jupyter_server.utils import url_path_join
from tornado.web import authenticated

from svm_widgets.extension.course import (
    DEFAULT_FOLDER,
    FIRST_EDITION,
    SECOND_EDITION,
    STARTER,
    course_notebooks,
)


class NotebooksHandler(APIHandler):
    @authenticated
    def get(self) -> None:
        course = [_named(lesson) for lesson in course_notebooks()]
        places = {"folder": DEFAULT_FOLDER, "earlier": FIRST_EDITION, "apart": SECOND_EDITION}
        self.finish({"starter": _named(STARTER), "course": course, **places})


def _named(notebook: Path) -> dict[str, Any]:
    return {"name": notebook.name, "content": json.loads(notebook.read_bytes())}


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    route = url_path_join(server.base_url, "svm-widgets", "notebooks")
    server.web_app.add_handlers(".*$", [(route, NotebooksHandler)])
