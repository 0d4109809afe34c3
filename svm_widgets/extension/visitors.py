"""Lets a visitor's page end its kernel under Voila, with the XSRF check on."""

from typing import Any

from jupyter_server.auth.identity import PasswordIdentityProvider
from jupyter_server.utils import ensure_async
from tornado.web import RequestHandler


class VisitorIdentity(PasswordIdentityProvider):
    """Voila's usual identities, and the `_xsrf` cookie that its shutdown request has to echo."""

    async def get_user(self, handler: RequestHandler) -> Any:
        handler.current_user = await ensure_async(super().get_user(handler))
        _ = handler.xsrf_token  # Reading it sets the cookie, for which Tornado needs the user.
        return handler.current_user
