"""What a request works with, and the two forms of an answer."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec
from flask import Response, current_app, g, render_template, request, session

from bot.domain.compass import Direction
from bot.review.cards import Card, card_of
from bot.settings import Settings
from bot.store.borders import Record
from bot.store.database import Engine
from bot.store.policy import Policy
from bot.store.queue import Queue


@dataclass(frozen=True)
class Site:
    settings: Settings
    engine: Engine
    public: bool
    """Whether people log in. If not, it serves its own machine only, and the visitor is the operator."""

    @cached_property
    def policy(self) -> Policy:
        return Policy.of(self.settings)

    def card(self, record: Record, heading: tuple[Direction, ...] | None = None) -> Card:
        return card_of(record, self.settings, heading, self.policy)


def site() -> Site:
    found: Site = current_app.extensions["borderbot"]
    return found


@contextmanager
def open_queue() -> Iterator[Queue]:
    with site().engine.connect() as connection:
        yield Queue(connection, site().policy)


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
