"""Decisions. Each is a POST that names the versions that the reviewer saw."""

from collections.abc import Callable

from flask import Blueprint, abort, flash, g, redirect, request, session, url_for
from werkzeug import Response

from bot.domain.compass import Direction
from bot.domain.proposals import State
from bot.review.access import own_page
from bot.review.cards import card_of
from bot.review.context import as_json, site, wants_json
from bot.store.database import writing
from bot.store.queue import PAGE
from bot.store.records import Record
from bot.store.reviews import Barred, Desk, Overtaken, Refusal, Seen

actions = Blueprint("actions", __name__)


@actions.post("/approve")
def approve() -> Response:
    """One proposal with the directions on its rose, or a group as proposed."""
    try:
        directions = [Direction(word) for word in request.form.getlist("direction")]
    except ValueError as error:
        abort(400, f"{error}.")
    corrects = bool(directions) or "rose" in request.form
    if corrects and len(request.form.getlist("seen")) > 1:
        abort(400, "Directions can be corrected for one proposal at a time.")
    return _decide(lambda desk, seen: desk.approve(seen, directions if corrects else None))


@actions.post("/reject")
def reject() -> Response:
    return _decide(lambda desk, seen: desk.reject(seen, request.form.get("reason", "")))


@actions.post("/take-back")
def take_back() -> Response:
    return _decide(Desk.take_back)


def _decide(decision: Callable[[Desk, Seen], Record]) -> Response:
    if not g.reviewer:
        abort(403, g.refusal)
    group, made, refusals = _group(), [], []
    try:
        with writing(site().engine) as connection:
            desk = Desk(connection, g.reviewer, site().settings.ids.points)
            for seen in group:
                try:
                    made.append(decision(desk, seen))
                except Refusal as refusal:
                    refusals.append(refusal)
    except Barred as barred:
        abort(403, str(barred))

    overtaken = any(isinstance(refusal, Overtaken) for refusal in refusals)
    if wants_json():
        cards = [card_of(record, site().settings) for record in made]
        code = 200 if not refusals else 409 if overtaken else 422
        return as_json({"cards": cards, "refusals": list(map(str, refusals))}, code)
    _remember(made, refusals)
    if made and made[0].state is State.OPEN and request.form.get("again"):  # taken back: show that card again
        return redirect(own_page(request.form["again"]), 303)
    mendable = refusals and not made and not overtaken
    return redirect(own_page(request.form.get("here" if mendable else "then") or url_for("pages.review")), 303)


def _group() -> list[Seen]:
    values = dict.fromkeys(request.form.getlist("seen"))
    if len(values) > PAGE:
        abort(400, f"At most {PAGE} proposals can be decided at once.")
    try:
        return sorted(Seen(*map(int, value.split("."))) for value in values)
    except (ValueError, TypeError):
        abort(400, "A proposal is named by its id and version, such as 12.1.")


def _remember(made: list[Record], refusals: list[Refusal]) -> None:
    """Leave word for the next page. It travels in a cookie, so it is kept short."""
    session.pop("last", None)
    for refusal in refusals[:2]:
        flash(str(refusal)[:400])
    if len(refusals) > 2:
        flash(f"{len(refusals) - 2} more were left as they are.")
    if not made and not refusals:
        flash("Nothing was selected.")
    if not made:
        return
    first = made[0]
    verb = "Taken back" if first.state is State.OPEN else "Corrected" if first.correction else first.state.capitalize()
    session["last"] = {
        "verb": verb,
        "what": first.proposal.claim(first.directions)[:200] if len(made) == 1 else f"{len(made)} proposals",
        "seen": [str(Seen.of(record)) for record in made if record.state is not State.OPEN],
        "again": own_page(request.form.get("here"))[:500],
    }
