"""Logging in with a Wikimedia account (OAuth 2). The access token is used once, for the profile, and kept nowhere."""

from collections.abc import Collection
from typing import Any

import requests
from authlib.integrations.base_client import OAuthError
from authlib.integrations.flask_client import OAuth
from flask import Blueprint, Flask, abort, current_app, redirect, request, session
from werkzeug import Response

from bot.review.web import site
from bot.review.web.access import own_page
from bot.review.web.responses import warn
from bot.review.web.url_parameters import HOLDER_COOKIE
from bot.settings import Settings
from bot.store import reviewers
from bot.store.card_handouts import release
from bot.wiki.pace_and_retries import user_agent

LAPSED = ("mismatching_state", "invalid_grant")
"""The errors of a login that took too long or began in another browser."""

login = Blueprint("login", __name__)


def register_client(app: Flask, settings: Settings) -> None:
    settings.require_trust()
    review = settings.review
    root = f"{(review.oauth or settings.wikis.wikibase.rpartition('/')[0] + '/rest.php').rstrip('/')}/oauth2"
    app.extensions["wikimedia"] = OAuth(app).register(
        "wikimedia",
        client_id=review.client_id,
        client_secret=review.client_secret and review.client_secret.get_secret_value(),
        authorize_url=f"{root}/authorize",
        access_token_url=f"{root}/access_token",
        api_base_url=f"{root}/resource/",
        client_kwargs={"code_challenge_method": "S256", "default_timeout": 15},
        user_agent=user_agent(settings.wikis),
    )
    app.register_blueprint(login)


@login.get("/login")
def begin() -> Response:
    session["back"] = own_page(request.args.get("back"))
    callback = f"{str(site().settings.review.url).rstrip('/')}/oauth/callback"
    response: Response = current_app.extensions["wikimedia"].authorize_redirect(callback)
    return response


@login.get("/oauth/callback")
def finish() -> Response:
    client = current_app.extensions["wikimedia"]
    try:
        reply = client.get("profile", token=client.authorize_access_token())
        reply.raise_for_status()
        profile = dict(reply.json())
    except OAuthError as error:
        if "error" in request.args or error.error in LAPSED:
            abort(400, "The login was declined, has expired or was not begun here. Please log in again.")
        current_app.logger.error(
            "the wiki refused a login with %r; check review.client_id, review.client_secret and review.url", str(error)
        )
        abort(502, "The wiki does not accept this page’s OAuth client. That is not your fault: tell the operator.")
    except (requests.RequestException, ValueError, TypeError) as error:
        current_app.logger.error("the wiki did not answer a login: %r", error)
        abort(502, "The wiki did not answer the login. Please try again.")
    back = own_page(session.get("back"))
    _log_out()
    refusal = _refusal(profile, site().settings.review.groups)
    name = profile.get("username") or "a hidden account"
    session["login"] = reviewers.log_in(site().engine, reviewers.LoggedInUser(name, refusal))
    if refusal:
        warn(refusal)
    return redirect(back, 303)


@login.post("/logout")
def end() -> Response:
    release(site().engine, request.cookies.get(HOLDER_COOKIE, ""))
    _log_out()
    return redirect(own_page(None), 303)


def _log_out() -> None:
    reviewers.log_out(site().engine, session.get("login", ""))
    session.clear()


def _refusal(profile: dict[str, Any], groups: Collection[str]) -> str:
    """Why this account may not decide; empty if it may."""
    name, theirs = profile.get("username"), profile.get("groups") or ()
    if profile.get("blocked") is not False or not name:
        return "A blocked account cannot decide."
    if "temp" in theirs or name.startswith("~2"):
        return "A temporary account cannot decide."
    if not any(group in theirs for group in groups):
        return f"Only accounts in the group {' or '.join(groups)} can decide."
    return ""
