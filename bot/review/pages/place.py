"""The page of one place, on which all its borders are decided at once."""

from flask import Blueprint, Response, abort, g
from msgspec.structs import replace

from bot.domain.places import Outline, Place
from bot.review.border_rows import row_of
from bot.review.maps.place import lies_within, surroundings
from bot.review.other_side import other_side
from bot.review.web import open_queue, site
from bot.review.web.responses import answer, page
from bot.review.web.url_parameters import link
from bot.review.wiki_links import item_url, linked_wiki
from bot.store.coverage_counting import refresh
from bot.store.coverage_queries import Coverage, outlines_of

routes = Blueprint("place", __name__)


@page(routes, "/places/<item_id>")
def place(item_id: str) -> Response:
    settings, policy, item = site().settings, site().policy, item_id.upper()
    refresh(site().engine, policy, [item])
    with open_queue() as queue:
        connection = queue.connection
        alone = Coverage(connection, items=[item])
        own = next(alone.places(), None) or abort(404, f"No run has read the borders of {item[:40]}.")
        found = alone.borders(policy)
        rows = [row_of(border, policy, g.reviewer) for border in found]
        for number, (row, border) in enumerate(zip(rows, found, strict=True)):
            if row.choice:
                offer = other_side(connection, border.record, row.directions, g.reviewer, settings.ids.points)
                rows[number] = replace(row, other_side=offer)
        neighbours = [row.neighbour.id for row in rows]
        outlines = outlines_of(connection, [item, *neighbours])
        with_pages = [each.subject for each in Coverage(connection, items=neighbours).places()]
    rows.sort(key=lambda row: (row.directions[0].degrees if row.directions else 360, row.neighbour.label))
    subject = _drawn(next((row.subject for row in rows if row.subject.point), Place(item, own.label)), outlines)
    around = [_drawn(row.neighbour, outlines) for row in rows]
    return answer(
        "pages/place.html",
        place=subject,
        url=item_url(linked_wiki(found[0].record.wiki, settings), item) if found else None,
        left=own.counts.left,
        gaps=[gap.describe() for gap in own.gaps],
        borders=rows,
        with_pages=with_pages,
        then=link("coverage.next_place", past=item, had=own.counts.left),
        spots=surroundings(subject, around),
        inside=_enclaves(subject, around),
    )


def _drawn(place: Place, outlines: dict[str, Outline]) -> Place:
    return replace(place, outline=outlines.get(place.id, place.outline))


def _enclaves(place: Place, neighbours: list[Place]) -> list[str]:
    """An outline has no holes, so these are drawn over it."""
    return [each.id for each in neighbours if lies_within(each.outline, place.outline)]
