"""The pages with one card: the next that waits, and any by its number."""

import re
import secrets
from dataclasses import replace
from typing import Any

from flask import Blueprint, Response, abort, g, render_template, request

from bot.domain.compass import Direction
from bot.review.card_data import Card
from bot.review.other_side import OtherSide, other_side
from bot.review.web import open_queue, site
from bot.review.web.access import own_page
from bot.review.web.responses import answer, page, wants_json
from bot.review.web.url_parameters import HOLDER_COOKIE, argument, as_directions, as_id, requested_filter
from bot.review.wiki_links import diff_url, editgroups_url
from bot.store.borders import LARGEST_ID, Record, find_record
from bot.store.card_handouts import cards_in_turn, hand_out
from bot.store.decisions import Seen
from bot.store.edits import last_attempt
from bot.store.queue import Filter, Queue
from bot.store.write_policy import Status

PROPOSAL = f"/proposals/<int(max={LARGEST_ID}):proposal_id>"

routes = Blueprint("card", __name__)


@page(routes, "/")
def review() -> Response:
    """The first waiting proposal that nobody else has, and the one after it for the script to show at once."""
    chosen, after = requested_filter(), argument("after", as_id) or 0
    if chosen.statuses not in ((Status.DISPUTED,), (Status.SILENT,)):
        chosen = replace(chosen, statuses=(Status.REVIEW,))
    only_looks = not g.reviewer or (wants_json() and not request.cookies)
    holder = _holder()
    with open_queue() as queue:
        records, waiting = queue.listing(chosen, after, size=3)
        disputed = queue.count(Filter((Status.DISPUTED,)))
    if only_looks:
        records = cards_in_turn(records, size=2)
    else:
        records = hand_out(site().engine, site().policy, chosen, holder, records, size=2)
    card, following = [*(site().card(record) for record in records), None, None][:2]
    response = answer("pages/next_card.html", card=card, following=following, waiting=waiting, disputed=disputed)
    if not only_looks:
        response.set_cookie(HOLDER_COOKIE, holder, httponly=True, samesite="Lax")
    return response


@page(routes, PROPOSAL)
def proposal(proposal_id: int) -> Response:
    """With `draft`, it shows a decision that was begun but not recorded: its directions, note and next page."""
    with open_queue() as queue:
        record = _find(queue, proposal_id)
        history, attempt = queue.history(record), _attempt(queue, record)
    return answer(
        "pages/card.html",
        card=site().card(record, _drafted(record)),
        history=history,
        attempt=attempt,
        note=request.args.get("note", ""),
        then=request.args.get("then") and own_page(request.args["then"]),
    )


@routes.get(f"{PROPOSAL}/judged")
def judged(proposal_id: int) -> str:
    """The map and the evidence for the directions on the rose. Nothing if the card has changed."""
    with open_queue() as queue:
        record = _find(queue, proposal_id)
    heading = _drafted(record)
    return (
        ""
        if heading is None
        else render_template("parts/evidence_for_chosen_directions.html", card=site().card(record, heading))
    )


def offered_other_side(card: Card) -> OtherSide | None:
    with open_queue() as queue:
        record = find_record(queue.connection, card.id)
        points = site().settings.ids.points
        return other_side(queue.connection, record, card.directions, g.reviewer, points) if record else None


def _holder() -> str:
    known = request.cookies.get(HOLDER_COOKIE, "")
    return known if re.fullmatch("[0-9a-f]{32}", known) else secrets.token_hex(16)


def _find(queue: Queue, proposal_id: int) -> Record:
    return find_record(queue.connection, proposal_id) or abort(404, f"There is no proposal {proposal_id}.")


def _drafted(record: Record) -> tuple[Direction, ...] | None:
    """The directions of a draft, if it was made on this version."""
    fits = request.args.get("draft") == str(Seen.of(record)) and record.proposal.task.about.has_directions
    return as_directions(request.args.getlist("direction")) if fits else None


def _attempt(queue: Queue, record: Record) -> dict[str, Any] | None:
    if not (attempt := last_attempt(queue.connection, record.id)):
        return None
    return attempt._asdict() | {
        "diff_url": attempt.revision and diff_url(record.wiki, attempt.revision),
        "editgroups_url": attempt.revision and editgroups_url(record.wiki, attempt.batch),
    }
