"""Figures on the work so far, and the health check."""

from flask import Blueprint, Response

from bot.domain.tasks import TaskName
from bot.review.web import open_queue, site
from bot.review.web.access import HEALTH_CHECK
from bot.review.web.responses import answer, as_json, page
from bot.store import spot_checks, statistics
from bot.store.borders import LARGEST_ID
from bot.store.pauses import pauses
from bot.store.write_policy import Status

routes = Blueprint("dashboard", __name__)


@page(routes, "/dashboard")
def dashboard() -> Response:
    with open_queue() as queue:
        statuses = statistics.statuses(queue.connection, queue.policy)
        statuses[Status.SILENT] = statistics.unstated(queue.connection)
        unwritable = dict(statistics.unwritable(queue.connection, queue.policy))
        bands = statistics.agreement_by_band(queue.connection)
        reasons = dict(queue.reasons().most_common())
        error_rates = spot_checks.rates(queue.connection, queue.policy.wiki)
        stops = {why: None for task in TaskName for why in pauses(queue.connection, site().settings, task)}
    return answer(
        "pages/dashboard.html",
        statuses={status: statuses[status] for status in Status},
        unwritable=unwritable,
        reasons=reasons,
        agreement=[{"from": low, "to": high, "decisions": decisions} for (low, high), decisions in bands.items()],
        error_rates=error_rates,
        pauses=[*stops],
        write_threshold=queue.policy.write,
    )


@routes.get(HEALTH_CHECK)
def health() -> Response:
    with open_queue() as queue:
        statistics.recent_runs(queue.connection, LARGEST_ID, 1)
    return as_json({"status": "ok"})
