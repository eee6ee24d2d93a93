"""The coverage of a region, the lists behind its numbers, a place among its neighbours, and a sample to accept."""

import random
from threading import Lock, Thread
from typing import NamedTuple

from flask import Blueprint, Response, abort, g, redirect, request
from msgspec.structs import replace
from werkzeug import Response as Redirect

from bot.domain.digests import digest
from bot.domain.places import Outline, Place
from bot.review import coverage_maps
from bot.review.arguments import argument, as_box, as_id, link, requested_filter
from bot.review.border_lines import LISTS, line_of
from bot.review.context import answer, open_queue, site, wants_json
from bot.review.links import item_url, linked_wiki
from bot.review.pages import page
from bot.review.pairs import other_side
from bot.store.borders import with_ids
from bot.store.coverage import Counts, Coverage, count_stale, outlines_of, refresh, region_ids
from bot.store.database import Connection, Engine
from bot.store.decisions import Seen
from bot.store.policy import Policy
from bot.store.queue import PAGE, Queue
from bot.store.search import fold

WORTH_WAITING_FOR = 1000
"""Places to count again. Runs count their own; a new threshold or an upgrade can leave all of them."""
SAMPLE = 30
MOST_ACCEPTED = 10_000
"""Proposals that one sample stands for."""

places = Blueprint("places", __name__)
_recounting = Lock()


@page(places, "/coverage")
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
        "coverage.html",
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
        drawing=None if wants_json() else coverage_maps.chart(cells, outlines),
    )


@page(places, "/coverage/borders")
def borders() -> Response:
    """The borders behind one number of the coverage."""
    counted, start = request.args.get("counted", "left"), argument("after", as_id) or 0
    if counted not in LISTS:
        abort(400, f"“counted” is one of {', '.join(LISTS)}.")
    _count_again()
    with open_queue() as queue:
        chosen = chosen_places(queue.connection)
        found, total = chosen.borders(queue.policy, counted, start, PAGE + 1), _shown(chosen.totals())[counted]
    lines = [line_of(border, site().policy) for border in found[:PAGE]]
    next_after = start + PAGE if found[PAGE:] else None
    return answer("borders.html", counted=counted, total=total, borders=lines, next_after=next_after)


@page(places, "/places/<item_id>")
def place(item_id: str) -> Response:
    settings, policy, item = site().settings, site().policy, item_id.upper()
    refresh(site().engine, policy, [item])
    with open_queue() as queue:
        connection = queue.connection
        alone = Coverage(connection, items=[item])
        own = next(alone.places(), None) or abort(404, f"No run has read the borders of {item[:40]}.")
        found = alone.borders(policy)
        lines = [line_of(border, policy, g.reviewer) for border in found]
        for number, (line, border) in enumerate(zip(lines, found, strict=True)):
            if line.choice:
                offer = other_side(connection, border.record, line.directions, g.reviewer, settings.ids.points)
                lines[number] = replace(line, other_side=offer)
        neighbours = [line.neighbour.id for line in lines]
        outlines = outlines_of(connection, [item, *neighbours])
        with_pages = [each.subject for each in Coverage(connection, items=neighbours).places()]
    lines.sort(key=lambda line: (line.directions[0].degrees if line.directions else 360, line.neighbour.label))
    subject = _drawn(next((line.subject for line in lines if line.subject.point), Place(item, own.label)), outlines)
    around = [_drawn(line.neighbour, outlines) for line in lines]
    return answer(
        "place.html",
        place=subject,
        url=item_url(linked_wiki(found[0].record.wiki, settings), item) if found else None,
        left=own.counts.left,
        gaps=[gap.describe() for gap in own.gaps],
        borders=lines,
        with_pages=with_pages,
        then=link("places.next_place", past=item, had=own.counts.left),
        spots=coverage_maps.surroundings(subject, around),
        inside=_enclaves(subject, around),
    )


@places.get("/coverage/next")
def next_place() -> Redirect:
    """The place with most left, or the one that follows the place `past` as it stood when it `had` so many left."""
    _count_again()
    with open_queue() as queue:
        following = chosen_places(queue.connection).unfinished_after(request.args.get("past"), argument("had", as_id))
    return redirect(link("places.place", item_id=following) if following else link("places.coverage"), 303)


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
        return digest(self.proposals)

    @property
    def sample(self) -> list[Seen]:
        return random.Random(self.name).sample(self.proposals, min(SAMPLE, len(self.proposals)))


@page(places, "/coverage/sample")
def sample() -> Response:
    _count_again()
    with open_queue() as queue:
        clear = Clear.among(chosen_places(queue.connection), queue.policy)
        records = with_ids(queue.connection, (seen.id for seen in clear.sample))
    return answer(
        "sample.html",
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


def _drawn(place: Place, outlines: dict[str, Outline]) -> Place:
    return replace(place, outline=outlines.get(place.id, place.outline))


def _enclaves(place: Place, neighbours: list[Place]) -> list[str]:
    """An outline has no holes, so these are drawn over it."""
    return [each.id for each in neighbours if coverage_maps.lies_within(each.outline, place.outline)]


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
