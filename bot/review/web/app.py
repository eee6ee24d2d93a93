"""Putting the web application together."""

import secrets
from typing import Any
from urllib.parse import urlsplit
from wsgiref.types import WSGIApplication

from flask import Flask, Response
from werkzeug.exceptions import HTTPException, ServiceUnavailable

from bot.review.border_rows import LATER, LISTS, NO_BORDER
from bot.review.maps.place import SIDE
from bot.review.maps.region import STAGES, WIDTH
from bot.review.pages import card, coverage, dashboard, decision_forms, lists, place, spot_check
from bot.review.template_helpers import add_template_helpers
from bot.review.web import Site
from bot.review.web.access import guards
from bot.review.web.responses import answer, json_twin, warnings
from bot.review.web.url_parameters import is_filtered, languages_but, link
from bot.settings import Settings
from bot.store.database import Damaged, OperationalError, open_database
from bot.util.errors import UsageError


def create_app(settings: Settings, *, public: bool) -> Flask:
    """A public page has a login. The other kind trusts every visitor, so it must be served on loopback only."""
    if public:
        _require_login_settings(settings)
    review = settings.review
    app = Flask("bot.review")
    app.config.update(
        SECRET_KEY=review.secret_key.get_secret_value() if review.secret_key else secrets.token_hex(),
        SESSION_COOKIE_NAME="borderbot",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=public and str(review.url).startswith("https:"),
        MAX_CONTENT_LENGTH=64 * 1024,
        SEND_FILE_MAX_AGE_DEFAULT=600,
    )
    engine = open_database(settings)
    app.extensions["borderbot"] = Site(settings, engine, public)
    add_template_helpers(app.jinja_env).globals.update(public=public, known_points=settings.ids.points)
    app.jinja_env.globals.update(
        {each.__name__: each for each in (link, is_filtered, languages_but, json_twin, warnings)}
    )
    app.jinja_env.globals.update(STAGES=STAGES, WIDTH=WIDTH, SIDE=SIDE)
    app.jinja_env.globals.update(LISTS=LISTS, LATER=LATER, NO_BORDER=NO_BORDER, other_side=card.offered_other_side)
    app.register_blueprint(guards)
    for module in (card, lists, dashboard, coverage, place, spot_check, decision_forms):
        app.register_blueprint(module.routes)
    if public:
        from bot.review.web.login import register_client  # slow to import, and not needed on one's own machine

        register_client(app, settings)
        app.wsgi_app = _under(urlsplit(str(review.url)).path.rstrip("/"), app.wsgi_app)  # type: ignore[assignment]

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> Response:
        return answer("pages/error.html", error.code or 500, error=error.name, message=error.description)

    @app.errorhandler(Damaged)
    @app.errorhandler(OperationalError)
    def database_failed(error: Damaged | OperationalError) -> Response:
        app.logger.error("the database failed: %s", getattr(error, "orig", error))
        return explain(ServiceUnavailable("The database does not answer. Please try again."))

    return app


def _under(path: str, app: WSGIApplication) -> WSGIApplication:
    """Serve at the path of `review.url`, whether or not a proxy has cut it off."""

    def mounted(environ: dict[str, Any], start_response: Any) -> Any:
        asked = environ.get("SCRIPT_NAME", "") + environ["PATH_INFO"]
        inner = asked.removeprefix(path) if f"{asked}/".startswith(f"{path}/") else asked
        return app(environ | {"SCRIPT_NAME": path, "PATH_INFO": inner or "/"}, start_response)

    return mounted if path else app


def _require_login_settings(settings: Settings) -> None:
    needed = {
        f"review.{name}": getattr(settings.review, name) for name in ("url", "client_id", "client_secret", "secret_key")
    }
    if missing := [name for name, value in (needed | {"wikis.contact": settings.wikis.contact}).items() if not value]:
        raise UsageError(
            f"a review page that others can reach needs OAuth login and a secret key; set {', '.join(missing)}"
        )
