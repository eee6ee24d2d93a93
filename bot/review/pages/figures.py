"""Figures on the work so far."""

from threading import Lock, Thread

from flask import Blueprint, Response, request

from bot.review.access import HEALTH_CHECK
from bot.review.arguments import argument, as_id, requested_filter
from bot.review.context import answer, as_json, open_queue, site
from bot.review.pages import page
from bot.store import reports
from bot.store.borders import LARGEST_ID
from bot.store.coverage import Coverage, count_stale, refresh
from bot.store.database import Engine
from bot.store.policy import Policy, Status
from bot.store.queue import PAGE

WORTH_WAITING_FOR = 1000
"""Places to count again. Runs count their own; a new threshold or an upgrade can leave all of them."""

figures = Blueprint("figures", __name__)
_recounting = Lock()


@page(figures, "/runs")
def runs() -> Response:
    with open_queue() as queue:
        found = reports.recent_runs(queue.connection, argument("from", as_id) or LARGEST_ID, PAGE + 1)
    return answer("runs.html", runs=found[:PAGE], older=found[PAGE].id if len(found) > PAGE else None)


@page(figures, "/dashboard")
def dashboard() -> Response:
    with open_queue() as queue:
        statuses = reports.statuses(queue.connection, queue.policy)
        unwritable = dict(reports.unwritable(queue.connection, queue.policy))
        bands = reports.agreement_by_band(queue.connection)
        reasons = dict(queue.reasons().most_common())
    return answer(
        "dashboard.html",
        statuses={status: statuses[status] for status in Status},
        unwritable=unwritable,
        reasons=reasons,
        agreement=[{"from": low, "to": high, "decisions": decisions} for (low, high), decisions in bands.items()],
        write_threshold=queue.policy.write,
    )


@page(figures, "/coverage")
def coverage() -> Response:
    engine, policy = site().engine, site().policy
    is_behind = count_stale(engine, policy, WORTH_WAITING_FOR + 1) > WORTH_WAITING_FOR
    if not is_behind:
        refresh(engine, policy)
    with open_queue() as queue:
        wanted = requested_filter()
        chosen = Coverage(queue.connection, wanted.regions, run=wanted.run)
        found = chosen.page(request.args.get("after", ""), PAGE + 1)
        size, totals, cells = chosen.size(), chosen.totals()._asdict(), chosen.cells()
        suggestions = [] if size else queue.region_names(request.args.get("region", ""))
    places = [
        {"subject": subject, "label": label, **counts._asdict(), "gaps": [gap.describe() for gap in gaps]}
        for subject, label, counts, gaps in found[:PAGE]
    ]
    next_after = found[PAGE - 1].subject if found[PAGE:] else None
    if is_behind and _recounting.acquire(blocking=False):
        Thread(target=_recount, args=(engine, policy), name="recount", daemon=True).start()
    return answer(
        "coverage.html",
        size=size,
        totals=totals,
        cells=cells,
        places=places,
        next_after=next_after,
        is_behind=is_behind,
        suggestions=suggestions,
    )


def _recount(engine: Engine, policy: Policy) -> None:
    try:
        refresh(engine, policy)
    finally:
        _recounting.release()


@figures.get(HEALTH_CHECK)
def health() -> Response:
    with open_queue() as queue:
        reports.recent_runs(queue.connection, LARGEST_ID, 1)
    return as_json({"status": "ok"})
