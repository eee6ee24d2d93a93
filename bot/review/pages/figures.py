"""Figures on the work so far."""

from flask import Blueprint, Response

from bot.domain.tasks import TaskName
from bot.review.access import HEALTH_CHECK
from bot.review.arguments import argument, as_id
from bot.review.context import answer, as_json, open_queue, site
from bot.review.pages import page
from bot.store import reports, spot_checks
from bot.store.borders import LARGEST_ID
from bot.store.pauses import pauses
from bot.store.policy import Status
from bot.store.queue import PAGE

figures = Blueprint("figures", __name__)


@page(figures, "/runs")
def runs() -> Response:
    with open_queue() as queue:
        found = reports.recent_runs(queue.connection, argument("from", as_id) or LARGEST_ID, PAGE + 1)
    return answer("runs.html", runs=found[:PAGE], older=found[PAGE].id if len(found) > PAGE else None)


@page(figures, "/dashboard")
def dashboard() -> Response:
    with open_queue() as queue:
        statuses = reports.statuses(queue.connection, queue.policy)
        statuses[Status.SILENT] = reports.unstated(queue.connection)
        unwritable = dict(reports.unwritable(queue.connection, queue.policy))
        bands = reports.agreement_by_band(queue.connection)
        reasons = dict(queue.reasons().most_common())
        error_rates = spot_checks.rates(queue.connection, queue.policy.wiki)
        stops = {why: None for task in TaskName for why in pauses(queue.connection, site().settings, task)}
    return answer(
        "dashboard.html",
        statuses={status: statuses[status] for status in Status},
        unwritable=unwritable,
        reasons=reasons,
        agreement=[{"from": low, "to": high, "decisions": decisions} for (low, high), decisions in bands.items()],
        error_rates=error_rates,
        pauses=[*stops],
        write_threshold=queue.policy.write,
    )


@figures.get(HEALTH_CHECK)
def health() -> Response:
    with open_queue() as queue:
        reports.recent_runs(queue.connection, LARGEST_ID, 1)
    return as_json({"status": "ok"})
