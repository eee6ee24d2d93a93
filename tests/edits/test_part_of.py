"""New statements: never a second one, and never at the cost of an existing one."""

import pytest

from bot.domain.proposals import State
from bot.domain.statement_json import statements_of
from bot.store.database import connect
from tests.edits.operator import Operator
from tests.edits.site import claim
from tests.servers.wikibase import faults


@pytest.fixture
def county(site):
    return site.wiki.new_item()


@pytest.fixture
def village(site, operator, county):
    (proposal,) = operator.store(site.part_of(county))
    operator.review(proposal)
    return proposal


def parents(site, village):
    return statements_of(site.human.entity(village.subject.id), site.ids["located_in"])


def place_in(site, item, parent, **fields):
    site.add_claim(item, claim(site.ids["located_in"], parent, **fields))


def test_from_approval_through_a_lost_reply_to_undo(site, operator, county):
    (village,) = operator.store(site.part_of(county))
    before = parents(site, village)
    assert operator.apply().edits == 0
    operator.review(village)
    site.front.inject(faults.lost_reply, "wbeditentity")

    result = operator.apply()

    assert (result.outcomes, len(site.front.writes)) == ({"saved": 1}, 1)
    assert parents(site, village) == [*before, site.statement(village)]
    assert len(site.bot_references(village)) == 1
    assert operator.undo(result.batch).outcomes == {"undone": 1}
    assert (parents(site, village), operator.state(village)) == (before, State.UNDONE)


def test_a_retry_makes_no_second_statement_even_if_the_first_request_arrives_late(site, operator, village):
    held = []
    site.front.inject(held.append, "wbeditentity")
    operator.apply()
    held[0]()

    operator.apply()

    assert (len(parents(site, village)), len(site.bot_edits(village.subject.id))) == (2, 1)


def test_a_second_approval_makes_no_second_statement(site, operator, village, tmp_path):
    second = Operator(connect(f"sqlite:///{tmp_path}/second.db"), operator.wiki)
    second.review(*second.store(village))
    site.front.inject(faults.before(second.apply), "wbeditentity")

    assert operator.apply().outcomes == {"already done": 1}
    assert (second.state(village), len(parents(site, village))) == (State.WRITTEN, 2)


@pytest.mark.parametrize("between", [False, True])
@pytest.mark.parametrize(
    ("same", "rank", "outcome"),
    [(True, "normal", "already done"), (True, "deprecated", "stale"), (False, "normal", "stale")],
)
def test_a_statement_by_somebody_else_prevails(site, operator, village, between, same, rank, outcome):
    theirs = []

    def edit():
        place_in(site, village.subject.id, village.target.id if same else site.wiki.new_item(), rank=rank)
        theirs.extend(parents(site, village))

    if between:
        site.front.inject(faults.before(edit), "wbeditentity")
    else:
        edit()

    assert operator.apply().outcomes == {outcome: 1}
    assert parents(site, village) == theirs


def test_no_cycle_is_closed(site, operator, village):
    place_in(site, village.target.id, village.subject.id)

    assert (operator.apply().outcomes, site.front.writes) == ({"stale": 1}, [])


def test_nothing_is_added_once_an_existing_statement_leads_to_the_target(site, operator, village, county):
    place_in(site, county, village.target.id)

    assert (operator.apply().outcomes, site.front.writes) == ({"already done": 1}, [])


def test_a_statement_that_a_person_once_removed_is_not_put_back(site, operator, village):
    place_in(site, village.subject.id, village.target.id)
    site.remove_statement(village)

    assert (operator.apply().outcomes, site.front.writes) == ({"reverted": 1}, [])


def test_deprecating_the_new_statement_is_a_revert(site, operator, village):
    operator.apply()
    site.deprecate(village)

    operator.apply()

    assert operator.state(village) is State.REVERTED


@pytest.mark.parametrize("between", [False, True])
def test_undo_keeps_a_statement_that_somebody_has_built_on(site, operator, village, between):
    batch = operator.apply().batch
    if between:
        site.front.inject(faults.before(lambda: site.add_reference(village)), "wbeditentity")
    else:
        site.add_reference(village)

    operator.undo(batch)

    assert (site.notes(village), site.bot_references(village)) == (["theirs"], [])


def test_an_unknown_parent_is_no_change(site, operator, village):
    site.add_claim(
        village.subject.id,
        {"type": "statement", "mainsnak": {"snaktype": "somevalue", "property": site.ids["located_in"]}},
    )

    assert operator.apply().outcomes == {"saved": 1}
