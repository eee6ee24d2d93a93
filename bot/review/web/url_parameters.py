"""What a request asks for: the filters in its address, and the directions on a rose."""

import math
import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from flask import abort, request, url_for

from bot.domain.compass import POINTS, Direction
from bot.domain.evidence import LANGUAGE_NAMES
from bot.domain.proposals import TaskName
from bot.store.borders import LARGEST_ID
from bot.store.queue import PAGE, Filter
from bot.store.write_policy import Status

FILTERS = ("q", "status", "task", "region", "reason", "language", "least", "most", "run", "batch", "item")
OF_THE_COVERAGE = ("unfinished", "box")
ANY = "any"
LANGUAGES_COOKIE = "borderbot-languages"
HOLDER_COOKIE = "borderbot-cards"
"""Names the browser that cards are handed to.

It is not in the session, so that it outlasts a new login or a restart.
"""

T = TypeVar("T")


def requested_filter(default: str = Status.REVIEW) -> Filter:
    status, language = request.args.get("status") or default, request.args.get("language")
    return Filter(
        statuses=() if status == ANY else (argument("status", Status) or Status(default),),
        search=request.args.get("q", ""),
        task=argument("task", TaskName),
        regions=argument("region", lambda name: (name,)) or (),
        reason=request.args.get("reason", ""),
        languages=() if language == ANY else argument("language", _languages) or own_languages(),
        least=argument("least", _share),
        most=argument("most", _share),
        run=argument("run", as_id),
        items=argument("item", as_items),
        batch=request.args.get("batch", ""),
    )


def own_languages() -> tuple[str, ...]:
    """The languages that the reviewer has chosen in this browser; empty for all."""
    return tuple(code for code in request.cookies.get(LANGUAGES_COOKIE, "").split(".") if code in LANGUAGE_NAMES)


def languages_but(skipped: str) -> list[str]:
    """Never none, since that would mean all."""
    return [code for code in own_languages() or LANGUAGE_NAMES if code != skipped] or ["en"]


def is_filtered() -> bool:
    chosen = requested_filter()
    return chosen != Filter(chosen.statuses)


def link(endpoint: str | None = None, **changes: Any) -> str:
    """This page or another, with the filters that are in force."""
    filters: dict[str, Any] = {name: request.args[name] for name in FILTERS + OF_THE_COVERAGE if request.args.get(name)}
    place = {} if endpoint else request.view_args or {}
    return url_for(endpoint or str(request.endpoint), **place | filters | changes)


def argument(name: str, convert: Callable[[str], T]) -> T | None:
    text = request.args.get(name, "").strip()
    try:
        return convert(text) if text else None
    except ValueError:
        abort(400, f"“{text[:50]}” is not a valid value for “{name}”.")


def as_id(text: str) -> int:
    if not 0 <= int(text) <= LARGEST_ID:
        raise ValueError(text)
    return int(text)


def as_items(text: str) -> tuple[str, ...]:
    """QIDs with commas between them."""
    items = tuple(text.upper().split(","))
    if len(items) > PAGE or not all(re.fullmatch(r"Q[0-9]{1,20}", item) for item in items):
        raise ValueError(text)
    return items


def as_box(text: str) -> tuple[float, float, float, float]:
    """The west, south, east and north edge, in degrees."""
    west, south, east, north = edges = [*map(float, text.split(","))]
    if not all(map(math.isfinite, edges)):
        raise ValueError(text)
    return west, south, east, north


def as_directions(words: Iterable[str]) -> tuple[Direction, ...]:
    """In the order of the rose."""
    try:
        chosen = set(map(Direction, words))
    except ValueError as error:
        abort(400, f"{error}.")
    return tuple(point for point in POINTS if point in chosen)


def _share(percent: str) -> float:
    if not math.isfinite(float(percent)):
        raise ValueError(percent)
    return round(float(percent) / 100, 12)


def _languages(text: str) -> tuple[str, ...]:
    codes = tuple(text.lower().replace(",", " ").split())
    if not LANGUAGE_NAMES.keys() >= set(codes):
        raise ValueError(text)
    return codes
