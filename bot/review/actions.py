"""Decisions. Each is a POST that names the versions that the reviewer saw."""

from collections.abc import Callable
from datetime import datetime, timedelta

from flask import Blueprint, abort, g, redirect, request, session, url_for
from werkzeug import Response

from bot.domain.evidence import LANGUAGE_NAMES
from bot.domain.proposals import State
from bot.review.access import own_page
from bot.review.arguments import LANGUAGES_COOKIE, as_directions, as_items
from bot.review.cards import card_of
from bot.review.context import as_json, open_queue, site, wants_json, warn
from bot.store.borders import Record
from bot.store.database import writing
from bot.store.decisions import Barred, Overtaken, Refusal, Reviewer, Seen, group_members
from bot.store.queue import PAGE

TAKEN_BACK = "Taken back"
VERBS = {State.APPROVED: "Approved", State.REJECTED: "Rejected", State.DISPUTED: "Objected to an approval"}
LONGEST_DRAFT = 500
"""Characters of a note that an address carries: as many as the card's field takes."""
WARNINGS_SHOWN = 2
"""Few, since they are stored in a cookie."""

actions = Blueprint("actions", __name__)


@actions.post("/approve")
def approve() -> Response:
    """One proposal with the directions on its rose, or a group as proposed."""
    form, group = request.form, _named()
    directions = as_directions(form.getlist("direction")) if "direction" in form or "rose" in form else None
    if directions is not None and len(group) != 1:
        abort(400, "Directions can be corrected for one proposal at a time.")
    if directions and "rose" in form and set(form["rose"].split(",")) != set(directions) and not wants_json():
        # Without script the heading does not follow the rose, and nobody approves what they have not read.
        warn("Nothing is recorded yet. Read the new heading and the evidence, then approve.")
        return redirect(unfinished_decision() or own_page(None), 303)
    options = {"surrounds": "surrounds" in form, "in_group": len(group) > 1 or "ticked" in form}
    return _decide(group, lambda reviewer, seen: reviewer.approve(seen, directions, form.get("reason", ""), **options))


@actions.post("/reject")
def reject() -> Response:
    return _decide(_named(), lambda reviewer, seen: reviewer.reject(seen, request.form.get("reason", "")))


@actions.post("/take-back")
def take_back() -> Response:
    """The decisions named in `seen`, or all that were made together at the time in `group`."""
    if "group" not in request.form:
        return _decide(_named(), Reviewer.take_back, TAKEN_BACK)
    at = request.form.get("group", type=datetime.fromisoformat) or abort(400, "A group is named by its time.")
    with open_queue() as queue:
        group = group_members(queue.connection, g.reviewer or "", at)
    return _decide(group, Reviewer.take_back, TAKEN_BACK)


@actions.post("/fill-in")
def fill_in() -> Response:
    """Show the first silent border of some places."""
    if not g.reviewer:
        abort(403, g.refusal)
    items = request.form.get("item", type=as_items) or abort(400, f"Name up to {PAGE} places, such as Q1,Q2.")
    return redirect(url_for("cards.review", status=State.SILENT, item=",".join(items)), 303)


@actions.post("/languages")
def keep_to_languages() -> Response:
    codes = ".".join(code for code in LANGUAGE_NAMES if code in request.form.getlist("language"))
    response = redirect(own_page(request.form.get("then")), 303)
    response.set_cookie(LANGUAGES_COOKIE, codes, timedelta(days=365), httponly=True, samesite="Lax")
    return response


@actions.app_template_global()
def unfinished_decision() -> str | None:
    """The address of the card that this request decides, with the directions and the note that it was given."""
    if request.endpoint not in ("actions.approve", "actions.reject") or not request.content_length:
        return None
    form = request.form if request.content_length <= (request.max_content_length or 0) else request.args
    proposal_id = form.get("seen", "").partition(".")[0]
    if len(form.getlist("seen")) != 1 or not (proposal_id.isdecimal() and len(proposal_id) < 10):
        return own_page(form.get("here"))
    return url_for(
        "cards.proposal",
        proposal_id=int(proposal_id),
        draft=form["seen"] if "rose" in form else None,
        direction=form.getlist("direction"),
        note=form.get("reason", "")[:LONGEST_DRAFT] or None,
        then=form.get("then"),
    )


def _named() -> list[Seen]:
    values = dict.fromkeys(request.form.getlist("seen"))
    if len(values) > PAGE:
        abort(400, f"At most {PAGE} proposals can be decided at once.")
    try:
        return sorted(Seen(*map(int, value.split("."))) for value in values)
    except (ValueError, TypeError):
        abort(400, "A proposal is named by its id and version, such as 12.1.")


def _decide(group: list[Seen], decision: Callable[[Reviewer, Seen], Record], verb: str = "") -> Response:
    if not g.reviewer:
        abort(403, g.refusal)
    made, refused = [], {}
    try:
        with writing(site().engine) as connection:
            reviewer = Reviewer(connection, g.reviewer, site().settings.ids.points)
            for seen in group:
                try:
                    made.append(decision(reviewer, seen))
                except Refusal as refusal:
                    refused[seen] = refusal
    except Barred as barred:
        abort(403, str(barred))

    overtaken = any(isinstance(refusal, Overtaken) for refusal in refused.values())
    if wants_json():
        cards = [card_of(record, site().settings) for record in made]
        code = 200 if not refused else 409 if overtaken else 422
        return as_json({"cards": cards, "refusals": list(map(str, refused.values()))}, code)
    _report(made, refused, verb)
    if refused and not made and not overtaken:  # the reviewer can mend it
        return redirect(("rose" in request.form and unfinished_decision()) or own_page(request.form.get("here")), 303)
    return redirect(own_page(request.form.get("then")), 303)


def _report(made: list[Record], refused: dict[Seen, Refusal], verb: str) -> None:
    """Store the result in the session, for the next page to show."""
    for seen, refusal in list(refused.items())[:WARNINGS_SHOWN]:
        warn(str(refusal)[:400], url_for("cards.proposal", proposal_id=seen.id))
    if len(refused) > WARNINGS_SHOWN:
        warn(f"{len(refused) - WARNINGS_SHOWN} more were left as they are.")
    if refused:
        session.pop("last", None)  # else a `u` that is meant for this decision would take back the one before
    elif not made:
        warn("Nothing was selected.")
    if made:
        first = made[0]
        is_correction = first.correction and first.proposal.directions and first.state is State.APPROVED
        session["last"] = {
            "verb": verb or ("Corrected" if is_correction else VERBS.get(first.state, "Recorded")),
            "what": first.claim[:200] if len(made) == 1 else f"{len(made)} proposals",
            "seen": [] if verb == TAKEN_BACK else [str(Seen.of(record)) for record in made],
            "again": own_page(request.form.get("here"))[:800],
        }
