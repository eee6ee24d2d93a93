"""The guards around every request: whose it is, and whether it may change anything."""

import secrets
from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, g, request, session

from bot.review.web import open_queue, site
from bot.settings.wikis import LOOPBACK
from bot.store.decisions import Barred
from bot.store.reviewers import LoggedInUser, account_of, is_barred

HEALTH_CHECK = "/healthz"

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}

guards = Blueprint("guards", __name__)


@guards.before_app_request
def admit() -> None:
    if request.path == HEALTH_CHECK:  # the platform's probe names the pod's address as the host
        return
    review = site().settings.review
    own = (urlsplit(review.url or "").hostname,) if site().public else LOOPBACK
    if urlsplit(f"//{request.host}").hostname not in own:
        abort(400, "This page does not answer under that host name.")
    if request.endpoint == "static":
        return

    g.token = session.setdefault("token", secrets.token_urlsafe())
    g.account, g.refusal = _visitor()
    g.reviewer = None if g.refusal else g.account
    if request.method == "POST" and not secrets.compare_digest(
        request.form.get("token", "").encode(), g.token.encode()
    ):
        abort(403, "The form has expired or came from another site. Reload the page and try again.")


def _visitor() -> tuple[str | None, str]:
    """The visitor's name, and why they may not decide; empty if they may."""
    with open_queue() as queue:
        operator = LoggedInUser(site().settings.review.name, "")
        account = account_of(queue.connection, session.get("login", "")) if site().public else operator
        if not account:
            return None, "Your login has ended. Log in to decide." if "login" in session else "Log in to decide."
        return account.name, str(Barred(account.name)) if is_barred(queue.connection, account.name) else account.refusal


@guards.after_app_request
def protect(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def own_page(path: str | None) -> str:
    """The path to go back to, if it is one of this site."""
    is_own = path and path.isprintable() and path[0] == "/" and path[1:2] not in ("/", "\\")
    return path if path and is_own else f"{request.script_root}/"
