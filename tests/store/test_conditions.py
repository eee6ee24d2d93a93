"""The age rule and the community's conditions follow the settings of the moment, whatever a run was made with."""

import pytest
from msgspec.structs import replace

from bot.domain import write_thresholds
from bot.domain.compass import Direction
from bot.domain.evidence import Stance
from bot.domain.proposals import ARTICLE_CONTRADICTS, MAP_CONTRADICTS
from bot.exchange.quickstatements import commands
from bot.settings import Gate, Settings
from bot.store.database import connect
from bot.store.queue import Filter, Queue
from bot.store.write_policy import WRITABLE, Policy, Status
from tests.factories import DOUBT, WIKI, proposal, store

QUOTE, BEARING = proposal().evidence
THEIRS = replace(QUOTE, side="neighbour", directions=(Direction.NE,), stance=Stance.AGREES)
NEW = replace(QUOTE, stood_days=0)


def exported(connection, settings):
    queue = Queue(connection, Policy.of(settings))
    return [*commands(queue, Filter(WRITABLE), settings, lambda *_: None, trust_snapshot=False)]


@pytest.mark.parametrize(
    ("fields", "limit", "status", "reason"),
    [
        (
            {"directions": ("north", "northeast")},
            {"max_directions": 1},
            Status.REVIEW,
            write_thresholds.TOO_MANY_DIRECTIONS,
        ),
        ({"evidence": (QUOTE, THEIRS, BEARING)}, {"max_off_opposite": 0}, Status.REVIEW, write_thresholds.NOT_OPPOSITE),
        (
            {"evidence": (QUOTE, replace(BEARING, off=45.5))},
            {"max_off_map": 45},
            Status.REVIEW,
            write_thresholds.OFF_THE_MAP,
        ),
        ({"evidence": (NEW, BEARING)}, {}, Status.SKIP, write_thresholds.TOO_NEW),
    ],
)
def test_what_passed_a_lax_run_is_held_by_todays_limit(fields, limit, status, reason):
    engine, lax = connect("sqlite://"), Gate(min_age_days=0)
    [record] = store(engine, [proposal(**fields)], gate=lax)
    then, today = (Settings(wikis={"wikibase": WIKI}, gate=each) for each in (lax, Gate(**limit)))
    policy = Policy.of(today)

    assert (policy.status(record), [each.kind for each in policy.reasons(record)]) == (status, [reason])
    assert policy.verdict(record.proposal, record) == write_thresholds.decide(record.proposal, today.gate)
    with engine.connect() as connection:
        assert +Queue(connection, policy).statuses(Filter(())) == {status: 1}
        assert (len(exported(connection, then)), exported(connection, today)) == (1, [])


@pytest.mark.parametrize(
    ("doubt", "limits"),
    [
        (MAP_CONTRADICTS, [write_thresholds.NOT_OPPOSITE]),
        (ARTICLE_CONTRADICTS, [write_thresholds.OFF_THE_MAP]),
        (DOUBT, [write_thresholds.NOT_OPPOSITE, write_thresholds.OFF_THE_MAP]),
    ],
)
def test_a_limit_is_not_named_beside_the_doubt_that_says_the_same(doubt, limits):
    engine, policy = connect("sqlite://"), Policy.of(Settings(gate=Gate(max_off_opposite=0)))
    [record] = store(engine, [proposal(evidence=(QUOTE, THEIRS, replace(BEARING, off=170)), doubts=(doubt,))])

    with engine.connect() as connection:
        counted = Queue(connection, policy).reasons()
    assert [each.kind for each in policy.reasons(record)] == [*counted] == [doubt.kind, *limits]


def test_a_reviewer_is_told_that_a_doubted_passage_is_new():
    [record] = store(connect("sqlite://"), [proposal(evidence=(NEW,), doubts=(DOUBT,))])
    policy = Policy.of(Settings())

    assert (policy.status(record), [each.kind for each in policy.reasons(record)]) == (
        "review",
        [DOUBT.kind, write_thresholds.TOO_NEW],
    )


def test_quickstatements_name_the_neighbour_for_a_direction_that_was_turned_round():
    engine = connect("sqlite://")
    store(engine, [proposal(evidence=(replace(QUOTE, side="neighbour"), BEARING))])
    with engine.connect() as connection:
        [command] = exported(connection, Settings(wikis={"wikibase": WIKI, "wikipedias": ["en"]}))

    assert command.endswith("\tS3452\tQ2\n")
