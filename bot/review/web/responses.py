"""Answering a request. Each page is also served as JSON, under its path with `.json` or by the Accept header."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

import msgspec
from flask import Blueprint, Response, g, render_template, request, session, url_for

View = Callable[..., Response]


def warn(text: str, url: str = "") -> None:
    """Leave a warning for the next page, with the address of the card that it is about."""
    session["warnings"] = [*session.get("warnings", ())[-2:], {"text": text, "url": url}]


def warnings() -> list[dict[str, str]]:
    return session.pop("warnings") if "warnings" in session else []


def wants_json() -> bool:
    preferred = request.accept_mimetypes.best_match(["text/html", "application/json"])
    return request.path.endswith(".json") or preferred == "application/json"


def as_json(data: dict[str, Any], code: int = 200) -> Response:
    return Response(msgspec.json.encode(data), code, mimetype="application/json")


def answer(template: str, code: int = 200, **data: Any) -> Response:
    """A page, or the same data as JSON if the request asks for that."""
    if wants_json():
        return as_json(data | {"reviewer": g.get("reviewer"), "token": g.get("token")}, code)
    return Response(render_template(template, code=code, **data), code)


def page(blueprint: Blueprint, path: str) -> Callable[[View], View]:
    def register(view: View) -> View:
        blueprint.add_url_rule(path, view_func=view)
        blueprint.add_url_rule(f"{'/index' if path == '/' else path}.json", f"{view.__name__}_json", view)
        return view

    return register


def json_twin() -> str:
    """The address of this very page as JSON."""
    query = urlencode(list(request.args.items(multi=True)))
    return url_for(f"{request.endpoint}_json", **request.view_args or {}) + (f"?{query}" if query else "")
