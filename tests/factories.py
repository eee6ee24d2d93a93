"""Small, valid values to build tests from."""

from msgspec.structs import replace

from bot.domain.bearings import Survey
from bot.domain.compass import Direction
from bot.domain.decisions import ReviewerDecision, Word
from bot.domain.evidence import Bearing, Line, Quote, Span, Stance
from bot.domain.places import Place
from bot.domain.proposals import HAS_DIRECTION, MAP_NEEDS_REVIEW, READER, Proposal, Reason, State, TaskName
from bot.settings import Gate, Model, Settings
from bot.store.borders import RECORDS, fetch, lock, restate
from bot.store.database import writing
from bot.store.edits import set_outcome
from bot.store.runs import Ending, Run, SubjectReading
from bot.store.schema import proposals as rows
from bot.store.serialization import directions_in
from bot.store.write_policy import Policy

WIKI = "http://127.0.0.1:9/w/api.php"
DOUBT = Reason("no independent evidence agrees")


def proposal(subject="Q1", target="Q2", directions=("north",), names=("Arden", "Brill"), **fields):
    """A border proposal that passes the gate, unless `doubts` or a low `confidence` is given."""
    directions = tuple(map(Direction, directions))
    opening = f"{names[0]} borders "
    sentence = f"{opening}{names[1]} to the {' and '.join(directions)}."
    spans = (Span(len(opening), len(opening) + len(names[1]), "place"),)
    quote = Quote("enwiki", names[0], 1, sentence, spans, directions=directions, stance=Stance.SOURCE)
    defaults = {
        "task": TaskName.BORDERS,
        "subject": Place(subject, names[0], (10.0, 50.0)),
        "target": Place(target, names[1], (10.0, 51.0)),
        "statement": f"{subject}$to-{target}",
        "directions": directions,
        "confidence": 0.999,
        "evidence": (quote, Bearing(0.0, "coordinates", 0.0, stance=Stance.AGREES)),
        "models": (Model().name,),
        "reader": READER,
    }
    return Proposal(**defaults | fields)


def mapped_pair(one="Q1", other="Q2", names=("Arden", "Brill"), **fields):
    """The two sides of a border that is clear from the map. The second place lies east of the first."""
    places = Place(one, names[0], (10.0, 50.0)), Place(other, names[1], (11.0, 50.0))
    usual = {"confidence": 0.992, "doubts": (MAP_NEEDS_REVIEW,), "reader": READER}
    sides = ((*places, Line.at(90, "shapes")), (*places[::-1], Line.at(270, "shapes")))
    return [
        Proposal(TaskName.MAP, a, b, f"{a.id}$to-{b.id}", line.directions, **usual | {"evidence": (line,)} | fields)
        for a, b, line in sides
    ]


def store(engine, proposals, wiki=WIKI, gate=None, fingerprint="0"):
    """Record the proposals as one finished run, and return all records in the store."""
    run = Run(engine, proposals[0].task, wiki)
    found = {}
    for each in proposals:
        found.setdefault(each.subject.id, SubjectReading(fingerprint, [])).proposals.append(each)
    run.record(found, Policy.of(Settings(gate=gate or Gate())))
    run.end(Ending.FINISHED)
    with engine.connect() as connection:
        return fetch(connection, RECORDS.order_by("id"))


def set_state(engine, record, state, reviewer="Ada", correction=None, **columns):
    """Record the decision or the outcome that leads to this state, whatever a reviewer would be allowed."""
    word = {State.APPROVED: Word.APPROVE, State.REJECTED: Word.REJECT}.get(state)
    said = [ReviewerDecision(reviewer, word, directions_in(correction) or record.directions)] if word else []
    with writing(engine) as connection:
        [current] = lock(connection, rows.c.id == record.id)
        if state is State.UNDONE:
            return set_outcome(connection, current, state, reviewer, "")
        if state is State.OPEN:
            said = [ReviewerDecision(each.reviewer, Word.TAKE_BACK, concerns=each.id) for each in current.decisions]
        outcome = None if word or state is State.OPEN else state
        return restate(connection, current, reviewer, "", said, outcome=outcome, **columns)


SAXONY = Place("Q7", "Sächsische Schweiz")


def skipped(target, reason="no direction is stated", subject="Q1", **fields):
    blank = {"evidence": (), "confidence": 0.0, "skipped": Reason(reason), "survey": Survey("coordinates", (93.0,))}
    return proposal(subject, target, (), **blank | fields)


def arden():
    made = [proposal(target="Q2"), proposal(target="Q3", doubts=(DOUBT,)), skipped("Q4")]
    made += [skipped("Q5", HAS_DIRECTION.kind), skipped("Q6", "ended")]
    return [replace(each, regions=(SAXONY,)) for each in made]
