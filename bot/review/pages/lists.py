"""Many at a time: the queue, the runs, a run's proposals, and a reviewer's own decisions."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from flask import Blueprint, Response, abort, g, request, session

from bot.review.card_data import Card
from bot.review.web import open_queue, site
from bot.review.web.responses import answer, as_json, page
from bot.review.web.url_parameters import ANY, argument, as_id, own_languages, requested_filter
from bot.store import statistics
from bot.store.borders import LARGEST_ID, Record, with_ids
from bot.store.decisions import groups_of
from bot.store.queue import PAGE, Filter, Queue

routes = Blueprint("lists", __name__)


@page(routes, "/queue")
def queue() -> Response:
    chosen = requested_filter()
    with open_queue() as queue:
        records, listing = _listing(queue, chosen)
        return answer(
            "pages/queue.html",
            reasons=queue.reason_kinds(),
            languages=own_languages(),
            regions=sorted({place.label for record in records for place in record.proposal.regions}),
            suggestions=queue.region_names(request.args.get("region", "")) if listing["total"] == 0 else [],
            **listing,
        )


@routes.get("/regions.json")
def regions() -> Response:
    with open_queue() as queue:
        return as_json({"regions": queue.region_names(request.args.get("q", ""))})


@page(routes, f"/runs/<int(max={LARGEST_ID}):run_id>")
def run(run_id: int) -> Response:
    chosen = replace(requested_filter(default=ANY), run=run_id, languages=())
    with open_queue() as queue:
        summary = statistics.find_run(queue.connection, run_id) or abort(404, f"There is no run {run_id}.")
        statuses = queue.statuses(Filter((), run=run_id))
        records, listing = _listing(queue, chosen)
        read_then = queue.claims_outdated(run_id, records)
        return answer("pages/run.html", run=summary, statuses=dict(+statuses), read_then=read_then, **listing)


@page(routes, "/decisions")
def decisions() -> Response:
    with open_queue() as queue:
        groups, older = groups_of(queue.connection, g.reviewer or "", argument("before", datetime.fromisoformat), PAGE)
    shown = [{"at": group.at, "size": group.size, "cards": _cards(group.records)} for group in groups]
    return answer("pages/my_decisions.html", groups=shown, older=older)


@routes.app_template_global()
def just_decided() -> list[Card]:
    """The rows of the last decision as they now stand, for the script to put in place of the old ones."""
    if not (seen := session.get("last", {}).get("seen")):
        return []
    with open_queue() as queue:
        return _cards(with_ids(queue.connection, (int(each.partition(".")[0]) for each in seen)))


@page(routes, "/runs")
def runs() -> Response:
    with open_queue() as queue:
        found = statistics.recent_runs(queue.connection, argument("from", as_id) or LARGEST_ID, PAGE + 1)
    return answer("pages/runs.html", runs=found[:PAGE], older=found[PAGE].id if len(found) > PAGE else None)


def _listing(queue: Queue, chosen: Filter) -> tuple[list[Record], dict[str, Any]]:
    found, total = queue.listing(chosen, argument("after", as_id) or 0, PAGE + 1)
    records = found[:PAGE]
    return records, {"cards": _cards(records), "total": total, "next_after": records[-1].id if found[PAGE:] else None}


def _cards(records: list[Record]) -> list[Card]:
    return [site().card(record) for record in records]
