"""The coverage of a region, the lists behind its numbers, and a sample to accept."""

import random
from threading import Lock, Thread
from typing import NamedTuple

from flask import Blueprint, Response, abort, redirect, request
from werkzeug import Response as Redirect

from bot.domain.places import Place
from bot.review.border_rows import LISTS, row_of
from bot.review.maps import region
from bot.review.web import open_queue, site
from bot.review.web.responses import answer, page, wants_json
from bot.review.web.url_parameters import argument, as_box, as_id, link, requested_filter
from bot.store.borders import with_ids
from bot.store.coverage_counting import count_stale, refresh
from bot.store.coverage_queries import Counts, Coverage, outlines_of, region_ids
from bot.store.database import Connection, Engine
from bot.store.decisions import Seen
from bot.store.queue import PAGE, Queue
from bot.store.search import fold
from bot.store.write_policy import Policy
from bot.util.fingerprints import fingerprint

WORTH_WAITING_FOR = 1000
"""Places to count again. Runs count their own; a new threshold or an upgrade can leave all of them."""
SAMPLE = 30
MOST_ACCEPTED = 10_000
"""Proposals that one sample stands for."""

routes = Blueprint("coverage", __name__)
_recounting = Lock()


@page(routes, "/coverage")
def coverage() -> Response:
    is_behind = _count_again()
    with open_queue() as queue:
        chosen, start = chosen_places(queue.connection), argument("after", as_id) or 0
        found = chosen.page(start, PAGE + 1)
        size, totals, cells = chosen.size(), chosen.totals(), chosen.cells()
        outlines = (
            {} if wants_json() else outlines_of(queue.connection, [cell.subject for cell in cells if cell.subject])
        )
        has_clear = bool(totals.waiting and chosen.clear(queue.policy, 1))
        suggestions, namesakes = _instead(queue, "" if size else request.args.get("region", ""))
    rows = [
        {"subject": subject, "label": label, **counts._asdict(), "gaps": [gap.describe() for gap in gaps]}
        for subject, label, counts, gaps in found[:PAGE]
    ]
    return answer(
        "pages/coverage.html",
        size=size,
        totals=totals._asdict(),
        shown=_shown(totals),
        share_done=totals.share_done,
        cells=cells,
        places=rows,
        next_after=start + PAGE if found[PAGE:] else None,
        is_behind=is_behind,
        has_clear=has_clear,
        suggestions=suggestions,
        namesakes=namesakes,
        drawing=None if wants_json() else region.chart(cells, outlines),
    )


@page(routes, "/coverage/borders")
def borders() -> Response:
    """The borders behind one number of the coverage."""
    counted, start = request.args.get("counted", "left"), argument("after", as_id) or 0
    if counted not in LISTS:
        abort(400, f"“counted” is one of {', '.join(LISTS)}.")
    _count_again()
    with open_queue() as queue:
        chosen = chosen_places(queue.connection)
        found, total = chosen.borders(queue.policy, counted, start, PAGE + 1), chosen.number_of(counted)
    rows = [row_of(border, site().policy) for border in found[:PAGE]]
    next_after = start + PAGE if found[PAGE:] else None
    return answer("pages/coverage_borders.html", counted=counted, total=total, borders=rows, next_after=next_after)


@routes.get("/coverage/next")
def next_place() -> Redirect:
    """The place with most left, or the one that follows the place `past` as it stood when it `had` so many left."""
    _count_again()
    with open_queue() as queue:
        following = chosen_places(queue.connection).unfinished_after(request.args.get("past"), argument("had", as_id))
    return redirect(link("place.place", item_id=following) if following else link("coverage.coverage"), 303)


class Clear(NamedTuple):
    """The clear proposals that one sample stands for. The sample changes only when they do."""

    proposals: list[Seen]
    has_more: bool

    @classmethod
    def among(cls, chosen: Coverage, policy: Policy) -> "Clear":
        found = [Seen(*each) for each in chosen.clear(policy, MOST_ACCEPTED + 1)]
        return cls(found[:MOST_ACCEPTED], len(found) > MOST_ACCEPTED)

    @property
    def name(self) -> str:
        return fingerprint(self.proposals)

    @property
    def sample(self) -> list[Seen]:
        return random.Random(self.name).sample(self.proposals, min(SAMPLE, len(self.proposals)))


@page(routes, "/coverage/sample")
def sample() -> Response:
    _count_again()
    with open_queue() as queue:
        clear = Clear.among(chosen_places(queue.connection), queue.policy)
        records = with_ids(queue.connection, (seen.id for seen in clear.sample))
    return answer(
        "pages/coverage_sample.html",
        cards=[site().card(record) for record in records],
        total=len(clear.proposals),
        has_more=clear.has_more,
        drawn=clear.name,
        at_most_wrong=round(1 - 0.05 ** (1 / SAMPLE), 2),
    )


def chosen_places(connection: Connection) -> Coverage:
    wanted = requested_filter()
    box, unfinished = argument("box", as_box), bool(request.args.get("unfinished"))
    scope = wanted.regions, wanted.items, wanted.run
    return Coverage(connection, *scope, search=wanted.search, unfinished=unfinished, box=box)


def _shown(counts: Counts) -> dict[str, int]:
    """The page calls ready only what `apply` would write."""
    return counts._asdict() | {"ready": counts.ready - counts.blocked}


def _instead(queue: Queue, typed: str) -> tuple[list[str], list[Place]]:
    """For a region without places: the regions of a similar name that have some, and the places of that name."""
    similar = (name for name in queue.region_names(typed) if fold(name) != fold(typed))
    named = Coverage(queue.connection, search=typed).page(0, 8) if fold(typed) else []
    regions = [name for name in similar if region_ids(queue.connection, [name])]
    return regions, [Place(each.subject, each.label) for each in named]


def _count_again() -> bool:
    """Whether the counts are out of date. If too many are to wait for, they are counted in the background."""
    engine, policy = site().engine, site().policy
    if count_stale(engine, policy, WORTH_WAITING_FOR + 1) <= WORTH_WAITING_FOR:
        refresh(engine, policy)
        return False
    if _recounting.acquire(blocking=False):
        Thread(target=_recount, args=(engine, policy), name="recount", daemon=True).start()
    return True


def _recount(engine: Engine, policy: Policy) -> None:
    try:
        refresh(engine, policy)
    finally:
        _recounting.release()
