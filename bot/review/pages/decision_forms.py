"""What the buttons of a decision do. Each is a POST that names the versions that the reviewer saw."""

from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta

from flask import Blueprint, abort, g, redirect, request, session, url_for
from werkzeug import Response

from bot.domain.evidence import LANGUAGE_NAMES
from bot.domain.proposals import State
from bot.review.border_rows import LATER, NO_BORDER
from bot.review.pages.coverage import Clear, chosen_places
from bot.review.web import open_queue, site
from bot.review.web.access import own_page
from bot.review.web.responses import as_json, wants_json, warn
from bot.review.web.url_parameters import LANGUAGES_COOKIE, as_directions
from bot.store.borders import Record, ends_of
from bot.store.database import writing
from bot.store.decisions import Barred, Overtaken, Refusal, Reviewer, Seen, group_members
from bot.store.queue import PAGE

TAKEN_BACK, DENIED = "Taken back", "No border today"
MOST_NEIGHBOURS = 500
VERBS = {State.APPROVED: "Approved", State.REJECTED: "Rejected", State.DISPUTED: "Objected to an approval"}
LONGEST_DRAFT = 500
"""Characters of a note that an address carries: as many as the card's field takes."""
WARNINGS_SHOWN = 2
"""Few, since they are stored in a cookie."""

routes = Blueprint("decision_forms", __name__)


@routes.post("/approve")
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
    mirror = next(iter(_named("mirror")), None) if len(group) == 1 else None

    def approving(reviewer: Reviewer, seen: Seen) -> Iterator[Record]:
        yield (record := reviewer.approve(seen, directions, form.get("reason", ""), **options))
        if mirror:
            yield reviewer.approve_opposite(record, mirror)

    return _decide(group, approving)


@routes.post("/reject")
def reject() -> Response:
    return _decide(_named(), lambda reviewer, seen: [reviewer.reject(seen, request.form.get("reason", ""))])


@routes.post("/no-border")
def deny() -> Response:
    """The two places are no neighbours today. That holds for both sides."""
    return _decide(_named(), lambda reviewer, seen: reviewer.deny_pair(seen, request.form.get("reason", "")), DENIED)


@routes.post("/decide-place")
def decide_place() -> Response:
    """The borders on a place's page. `choice-ID` has the directions of each, and `mirror-ID` names its other side."""
    choices = {seen: request.form.get(f"choice-{seen.id}", LATER) for seen in _named(most=MOST_NEIGHBOURS)}
    chosen = {seen: choice for seen, choice in choices.items() if choice != LATER}
    directions = {seen: as_directions(choice.split(",")) for seen, choice in chosen.items() if choice != NO_BORDER}
    mirrors = {seen: _named(f"mirror-{seen.id}")[:1] for seen in directions}

    def deciding(reviewer: Reviewer, seen: Seen) -> Iterator[Record]:
        if seen not in directions:
            yield from reviewer.deny_pair(seen)
            return
        yield (record := reviewer.approve(seen, directions[seen], in_group=True, anew=True))
        yield from (reviewer.approve_opposite(record, mirror) for mirror in mirrors[seen])

    if not chosen and not wants_json():
        return redirect(own_page(request.form.get("then")), 303)
    return _decide([*chosen], deciding, "Decided")


@routes.post("/accept-clear")
def accept_clear() -> Response:
    """The clear proposals of the places in the address, if they are still those that the sample was `drawn` from."""
    with open_queue() as queue:
        clear = Clear.among(chosen_places(queue.connection), queue.policy)
    if clear.name != request.form.get("drawn"):
        changed = "Nothing was accepted: the proposals have changed since the sample was drawn."
        if wants_json():
            abort(409, changed)
        warn(f"{changed} This is a new one.")
        return redirect(own_page(request.form.get("here")), 303)
    shown = set(clear.sample)
    return _decide(clear.proposals, lambda it, seen: [it.approve(seen, by_sample=seen not in shown)], "Accepted")


@routes.post("/take-back")
def take_back() -> Response:
    """The decisions named in `seen`, or all that were made together at the time in `group`."""
    if "group" not in request.form:
        return _decide(_named(), _taking_back, TAKEN_BACK)
    at = request.form.get("group", type=datetime.fromisoformat) or abort(400, "A group is named by its time.")
    with open_queue() as queue:
        group = group_members(queue.connection, g.reviewer or "", at)
    return _decide(group, _taking_back, TAKEN_BACK)


def _taking_back(reviewer: Reviewer, seen: Seen) -> list[Record]:
    return [reviewer.take_back(seen)]


@routes.post("/languages")
def keep_to_languages() -> Response:
    codes = ".".join(code for code in LANGUAGE_NAMES if code in request.form.getlist("language"))
    response = redirect(own_page(request.form.get("then")), 303)
    response.set_cookie(LANGUAGES_COOKIE, codes, timedelta(days=365), httponly=True, samesite="Lax")
    return response


@routes.app_template_global()
def unfinished_decision() -> str | None:
    """The address of the card that this request decides, with the directions and the note that it was given."""
    deciding = [f"{routes.name}.{view.__name__}" for view in (approve, reject, deny)]
    if request.endpoint not in deciding or not request.content_length:
        return None
    form = request.form if request.content_length <= (request.max_content_length or 0) else request.args
    proposal_id = form.get("seen", "").partition(".")[0]
    if len(form.getlist("seen")) != 1 or not (proposal_id.isdecimal() and len(proposal_id) < 10):
        return own_page(form.get("here"))
    return url_for(
        "card.proposal",
        proposal_id=int(proposal_id),
        draft=form["seen"] if "rose" in form else None,
        direction=form.getlist("direction"),
        note=form.get("reason", "")[:LONGEST_DRAFT] or None,
        then=form.get("then"),
    )


def _named(field: str = "seen", most: int = PAGE) -> list[Seen]:
    values = dict.fromkeys(request.form.getlist(field))
    if len(values) > most:
        abort(400, f"At most {most} proposals can be decided at once.")
    try:
        return sorted(map(Seen.parse, values))
    except (ValueError, TypeError):
        abort(400, "A proposal is named by its id and version, such as 12.1.")


def _decide(group: list[Seen], decision: Callable[[Reviewer, Seen], Iterable[Record]], verb: str = "") -> Response:
    if not g.reviewer:
        abort(403, g.refusal)
    made, refused = [], {}
    try:
        with writing(site().engine) as connection:
            reviewer = Reviewer(connection, g.reviewer, site().settings.ids.points)
            for seen in group:
                try:
                    for record in decision(reviewer, seen):  # one by one, since the other side may yet be refused
                        made.append(record)
                except Refusal as refusal:
                    refused[seen] = refusal
    except Barred as barred:
        abort(403, str(barred))

    overtaken = any(isinstance(refusal, Overtaken) for refusal in refused.values())
    if wants_json():
        cards = [site().card(record) for record in made]
        code = 200 if not refused else 409 if overtaken else 422
        return as_json({"cards": cards, "refusals": list(map(str, refused.values()))}, code)
    _report(made, refused, verb, reviewer.at)
    if refused and not made and not overtaken:  # the reviewer can mend it
        return redirect(("rose" in request.form and unfinished_decision()) or own_page(request.form.get("here")), 303)
    return redirect(own_page(request.form.get("then")), 303)


def _report(made: list[Record], refused: dict[Seen, Refusal], verb: str, at: datetime) -> None:
    """Store the result in the session, for the next page to show."""
    for seen, refusal in list(refused.items())[:WARNINGS_SHOWN]:
        warn(str(refusal)[:400], url_for("card.proposal", proposal_id=seen.id))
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
            "what": _in_words(made, verb),
            "seen": [] if verb == TAKEN_BACK or made[PAGE:] else [str(Seen.of(record)) for record in made],
            "group": at.isoformat() if verb != TAKEN_BACK and made[PAGE:] else "",  # a cookie cannot list so many
            "again": own_page(request.form.get("here"))[:800],
        }


def _in_words(made: list[Record], verb: str) -> str:
    first = made[0].proposal
    is_pair = len(made) == 2 and ends_of(made[1].proposal) == ends_of(first)[::-1]
    if len(made) > 1 and not is_pair:
        return f"{len(made):,} proposals"
    what = f"{first.subject.label} and {first.target.label}" if verb == DENIED and first.target else made[0].claim
    return what[:200] + (", and the other side" if is_pair else "")
