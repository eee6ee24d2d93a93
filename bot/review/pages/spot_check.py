"""Judging the sample of the spot check, one card at a time and without the bot's confidence."""

from flask import Blueprint, abort, g, redirect, request, url_for
from flask import Response as Page
from werkzeug import Response

from bot.domain.error_rates import Judgement
from bot.review.card_data import blind_card
from bot.review.web import site
from bot.review.web.responses import answer, as_json, page, wants_json, warn
from bot.review.web.url_parameters import argument, as_id
from bot.store import spot_checks
from bot.store.database import writing
from bot.store.decisions import Refusal

routes = Blueprint("spot_check", __name__)


@page(routes, "/spot-check")
def sample() -> Page:
    """The first card after `after`. `judged` is the one just judged, whose verdict can still be changed."""
    after, judged = argument("after", as_id) or 0, argument("judged", as_id)
    with site().engine.connect() as connection:
        waiting = spot_checks.unjudged_numbers(connection, site().policy.wiki)
        drawn = next((spot_checks.find_drawn(connection, check) for check in waiting if check > after), None)
        last = spot_checks.verdict_of(connection, judged, g.reviewer) if judged else None
    return answer(
        "pages/spot_check.html",
        check=drawn and drawn.id,
        card=drawn and blind_card(drawn.record, site().settings),
        left=len(waiting),
        last=last and {"check": judged, "claim": last[0].claim, "verdict": last[1]},
    )


@routes.post("/spot-check")
def judge() -> Response:
    if not g.reviewer:
        abort(403, g.refusal)
    check = request.form.get("check", type=as_id) or abort(400, "A card of the spot check is named by its number.")
    verdict = request.form.get("verdict", type=Judgement) or abort(400, "A verdict is right or wrong.")
    try:
        with writing(site().engine) as connection:
            drawn = spot_checks.find_drawn(connection, check) or abort(404, f"The spot check has no card {check}.")
            spot_checks.judge(connection, drawn, verdict, g.reviewer, request.form.get("reason", ""))
    except Refusal as refusal:
        if wants_json():
            return as_json({"refusals": [str(refusal)]}, 409)
        warn(str(refusal)[:400])
    else:
        spot_checks.propose_removals(site().engine, site().policy, drawn.record.proposal.subject.id)
    if wants_json():
        return as_json({"check": check, "verdict": verdict})
    return redirect(url_for("spot_check.sample", after=check, judged=check), 303)
