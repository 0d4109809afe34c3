"""Lets a visitor's page end its kernel under Voila, with the XSRF check on."""

from typing import Any

from jupyter_server.auth.identity import PasswordIdentityProvider
from tornado.web import RequestHandler


class VisitorIdentity(PasswordIdentityProvider):
    """Voila's usual identities, and the `_xsrf` cookie that its shutdown request has to echo."""

    def get_user(self, handler: RequestHandler) -> Any:
        _ = handler.xsrf_token  # Reading it sets the cookie.
        return super().get_user(handler)
