"""The counts of a place's borders follow runs, decisions, edits and settings; silent borders wait for a person."""

import random

import pytest
from msgspec.structs import replace

from bot.domain.compass import PRINCIPAL_POINTS, Direction
from bot.domain.places import Absence, Place
from bot.domain.proposals import HAS_DIRECTION, Reason, State, TaskName
from bot.settings import Gate, Settings
from bot.store import coverage_queries, reviewers, statistics
from bot.store.coverage_counting import refresh
from bot.store.coverage_queries import Counts, Coverage
from bot.store.database import connect, writing
from bot.store.decisions import Refusal, Reviewer, Seen
from bot.store.runs import discard
from bot.store.write_policy import Policy
from tests.factories import WIKI, arden, proposal, set_state, skipped, store
from tests.review.samples import records, states
from tests.store.steps import answers

UNREADABLE = Reason("the item could not be read", "", Absence.REFUSED)


def counts(engine, gate=None, **selection):
    """The five that add up to the whole."""
    refresh(engine, Policy.of(Settings(gate=gate or Gate())))
    with engine.connect() as connection:
        chosen = Coverage(connection, **selection)
        found = {place.subject: place.counts for place in chosen.places()}
        assert chosen.totals() == Counts.sum(found.values())
        return {subject: each._replace(left=0, blocked=0) for subject, each in found.items()}


def act(engine, verb, record, *arguments):
    with writing(engine) as connection:
        return getattr(Reviewer(connection, "Ada", PRINCIPAL_POINTS), verb)(Seen.of(record), *arguments)


def test_the_counts_follow_every_change(database):
    _, doubted, _ = store(database, arden())
    assert counts(database) == {"Q1": Counts(done=1, ready=1, waiting=1, silent=1)}
    assert counts(database, Gate(write=1)) == {"Q1": Counts(done=1, waiting=2, silent=1)}
    act(database, "reject", doubted)
    set_state(database, records(database)[0], State.WRITTEN)
    assert counts(database) == {"Q1": Counts(done=2, silent=1, set_aside=1)}

    store(database, [skipped("Q2", HAS_DIRECTION.kind), *arden()[1:]])
    assert counts(database) == {"Q1": Counts(done=2, silent=1, set_aside=1)}
    set_state(database, records(database)[0], State.UNDONE)
    assert counts(database) == {"Q1": Counts(done=1, silent=1, set_aside=2)}
    set_state(database, records(database)[0], State.OPEN)
    assert counts(database) == {"Q1": Counts(done=1, ready=1, silent=1, set_aside=1)}


def test_a_veto_changes_the_counts_of_the_neighbour(database):
    vetoed, _ = store(database, [proposal("Q1", "Q2"), proposal("Q2", "Q1", names=("Brill", "Arden"))])
    assert counts(database)["Q2"] == Counts(ready=1)
    act(database, "reject", vetoed)
    assert counts(database)["Q2"] == Counts(waiting=1)


def test_selecting_places_and_what_replaces_or_removes_one(database):
    store(database, arden())
    store(database, [skipped("Q2", subject="Q9")])
    for selection in {"within": ["sachsische schweiz"]}, {"within": ["q7", "Q70"]}, {"items": ["Q1", "Q8"]}, {"run": 1}:
        assert list(counts(database, **selection)) == ["Q1"]
    store(database, [proposal()], wiki="demo")
    store(database, [replace(skipped("Q2"), target=None, skipped=UNREADABLE)], fingerprint="")
    discard(database, 2)
    assert counts(database) == {"Q1": Counts(done=1, ready=1, waiting=1, silent=1)}


def test_a_home_of_the_first_release_has_its_coverage(opened):
    assert counts(opened()) == {
        "Q11": Counts(done=1, set_aside=1),
        "Q12": Counts(waiting=1),
        "Q13": Counts(waiting=1),
        "Q14": Counts(ready=1),
        "Q15": Counts(ready=1, waiting=1, set_aside=1),
    }


@pytest.mark.parametrize("fine_grid_up_to", [1000, 0])
def test_a_map_of_many_places_has_few_cells_and_loses_no_border(database, monkeypatch, fine_grid_up_to):
    monkeypatch.setattr(coverage_queries, "MOST_CELLS", 20)
    monkeypatch.setattr(coverage_queries, "FINE_GRID_UP_TO", fine_grid_up_to)
    rng = random.Random(1)
    points = [(rng.uniform(-30, 30), rng.uniform(-30, 30)) for _ in range(99)] + [None]
    store(database, [replace(proposal(), subject=Place(f"Q{n + 10}", "Arden", at)) for n, at in enumerate(points)])
    assert len(counts(database)) == 100
    with database.connect() as connection:
        chosen = Coverage(connection)
        assert 4 <= len(chosen.cells()) <= 20
        assert sum(cell.counts.ready for cell in chosen.cells()) == sum(cell.places for cell in chosen.cells()) == 99
        assert [place.subject for place in chosen.page(98, 5)] == ["Q98", "Q99"]


def test_a_silent_border_is_written_only_as_a_person_filled_it_in(database):
    lax = Settings(wikis={"wikibase": WIKI}, gate=Gate(write=0))
    [record] = store(database, [skipped("Q4", survey=None)])
    assert (answers(database, lax), counts(database)) == ({0}, {"Q1": Counts(silent=1)})
    for verb, cause in ("approve", "at least one direction"), ("reject", "nothing to reject"):
        with pytest.raises(Refusal, match=cause):
            act(database, verb, record)

    filled = act(database, "approve", record, [Direction.E])
    store(database, [skipped("Q4", survey=None)])
    assert (answers(database, lax, TaskName.MAP), counts(database)) == ({1}, {"Q1": Counts(ready=1)})
    assert (filled.directions, filled.proposal.quotes) == (("east",), ())
    with database.connect() as connection:
        assert statistics.agreement(connection).total == 0

    act(database, "approve", act(database, "take_back", filled), [Direction.E])
    reviewers.bar(database, "Ada", "the operator")
    assert (states(database), answers(database, lax)) == (["silent"], {0})


def test_a_border_keeps_its_one_row_whatever_runs_find():
    engine = connect("sqlite://")
    readings = [skipped("Q4"), proposal(target="Q4"), skipped("Q4"), skipped("Q4", "ended"), proposal(target="Q4")]
    assert [[(each.id, each.state) for each in store(engine, [made])] for made in readings] == [
        [(1, "silent")],
        [(1, "open")],
        [(1, "silent")],
        [],
        [(1, "open")],
    ]
