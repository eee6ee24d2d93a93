"""Logging in with a Wikimedia account (OAuth 2). The access token is used once, for the profile, and kept nowhere."""

import time
from collections.abc import Collection
from typing import Any

import requests
from authlib.integrations.base_client import OAuthError
from authlib.integrations.flask_client import OAuth
from flask import Blueprint, Flask, abort, current_app, flash, redirect, request, session
from werkzeug import Response

from bot.review.access import own_page
from bot.review.context import site
from bot.settings import Settings
from bot.sources.live.client import user_agent

SESSION_SECONDS = 4 * 3600
"""As long as Wikimedia's access tokens last. Groups and blocks are read again at the next login."""

login = Blueprint("login", __name__)


def register_client(app: Flask, settings: Settings) -> None:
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
    except OAuthError:
        abort(400, "The login was declined, has expired or was not begun here. Please log in again.")
    except (requests.RequestException, ValueError, TypeError):
        abort(502, "The wiki did not answer the login. Please try again.")
    back = own_page(session.get("back"))
    session.clear()
    refusal = _refusal(profile, site().settings.review.groups)
    name = profile.get("username") or "a hidden account"
    session["account"] = {"name": name, "refusal": refusal, "until": time.time() + SESSION_SECONDS}
    if refusal:
        flash(refusal)
    return redirect(back, 303)


@login.post("/logout")
def end() -> Response:
    session.clear()
    return redirect(own_page(None), 303)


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
