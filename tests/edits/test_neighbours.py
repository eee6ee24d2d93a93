"""New border statements: one on each item, never a second, and never against somebody's no."""

import json
from contextlib import suppress

import pytest
from msgspec.structs import replace

from bot.borders.neighbours.reasons import NO_VALUE
from bot.domain.compass import Direction
from bot.domain.proposals import State, TaskName
from bot.domain.statement_json import entity_in, item_snak, snak
from bot.review.card_data import card_of
from bot.settings import Settings
from bot.store.database import connect, writing
from bot.store.decisions import Overtaken, Reviewer, Seen
from bot.store.runs import Run, SubjectReading
from bot.store.write_policy import DENIED, Policy
from tests import factories
from tests.edits.operator import Operator
from tests.edits.pairs import DAY, borders, cited, remove, rewrite
from tests.edits.site import claim
from tests.servers.wikibase import faults


def test_both_sides_through_a_lost_reply_to_undo(site, operator, pair):
    site.front.inject(faults.lost_reply, "wbeditentity")
    result = operator.apply()

    assert (result.outcomes, len(site.front.writes)) == ({"saved": 2}, 2)
    [there], [back] = (borders(site, each.subject) for each in pair)
    directions = [entity_in(each["qualifiers"][site.ids["direction"]][0]) for each in (there, back)]
    assert directions == [site.ids["points"]["east"], site.ids["points"]["west"]]
    assert cited(site, there) == [["heuristic"], ["import_url", "imported_from", "retrieved"]]
    assert cited(site, back) == [["heuristic"], ["import_url", "imported_from", "inferred_from", "retrieved"]]
    assert operator.undo(result.batch).outcomes == {"undone": 2}
    assert [borders(site, each.subject) for each in pair] == [[], []]


def test_the_neighbours_qualifiers_are_copied_and_its_statement_is_cited(site, operator, new_pair):
    qualifier = snak(site.ids["end_time"], "time", DAY | {"time": "+2999-01-01T00:00:00Z"})
    [proposal] = operator.store(*new_pair(back=[qualifier]))
    assert operator.apply().outcomes == {"saved": 1}
    [statement] = borders(site, proposal.subject)
    assert statement["qualifiers"][site.ids["end_time"]][0]["datavalue"] == qualifier["datavalue"]
    assert ["inferred_from"] in cited(site, statement)


def test_a_reviewers_own_direction_cites_nothing(site, operator, alone):
    operator.review(alone, correction=Direction.NE)
    operator.apply()
    assert "references" not in borders(site, alone.subject)[0]


def test_a_retry_makes_no_second_statement_even_if_the_first_request_arrives_late(site, operator, alone):
    held = []
    site.front.inject(held.append, "wbeditentity")
    operator.apply()
    held[0]()
    operator.apply()
    assert (len(borders(site, alone.subject)), len(site.bot_edits(alone.subject.id))) == (1, 1)


def test_two_operators_at_the_same_moment_make_one_statement(site, operator, alone, tmp_path):
    second = Operator(connect(f"sqlite:///{tmp_path}/second.db"), operator.wiki)
    second.store(alone)
    site.front.inject(faults.before(second.apply), "wbeditentity")
    assert operator.apply().outcomes == {"already done": 1}
    assert (second.state(alone), len(borders(site, alone.subject))) == (State.WRITTEN, 1)


@pytest.mark.parametrize("between", [False, True])
@pytest.mark.parametrize(("rank", "outcome"), [("normal", "already done"), ("deprecated", "stale")])
def test_the_same_border_by_somebody_else_prevails(site, operator, alone, between, rank, outcome):
    theirs = []

    def edit():
        site.add_claim(alone.subject.id, claim(site.ids["shares_border"], alone.target.id, rank=rank))
        theirs.extend(borders(site, alone.subject))

    site.front.inject(faults.before(edit), "wbeditentity") if between else edit()
    assert operator.apply().outcomes == {outcome: 1}
    assert borders(site, alone.subject) == theirs


def test_another_border_that_is_added_at_the_same_moment_stays(site, operator, alone):
    other = site.wiki.new_item()
    site.front.inject(
        faults.before(lambda: site.add_claim(alone.subject.id, claim(site.ids["shares_border"], other))), "wbeditentity"
    )
    batch = operator.apply().batch
    assert {entity_in(each["mainsnak"]) for each in borders(site, alone.subject)} == {other, alone.target.id}
    operator.undo(batch)
    assert [entity_in(each["mainsnak"]) for each in borders(site, alone.subject)] == [other]


def test_a_statement_that_somebody_removed_from_one_item_is_written_on_neither(site, operator, pair):
    site.add_claim(pair[0].subject.id, claim(site.ids["shares_border"], pair[0].target.id))
    remove(site, pair[0].subject)
    for each in pair:
        operator.review(each)
    assert (operator.apply().outcomes, site.front.writes) == ({"reverted": 2}, [])


@pytest.mark.parametrize("change", ["removed", "deprecated", "ended", "qualified", "dissolved"])
def test_nothing_is_written_once_the_neighbours_side_has_changed(site, operator, alone, change):
    [theirs], ids = borders(site, alone.target), site.ids
    added = snak(ids["end_time"], "time", DAY) if change == "ended" else snak(site.wiki.note, "string", "at sea")
    if change == "removed":
        remove(site, alone.target)
    elif change == "dissolved":
        site.add_claim(alone.target.id, {"type": "statement", "mainsnak": snak(ids["dissolved"], "time", DAY)})
    else:
        changed = {"rank": "deprecated"} if change == "deprecated" else {"qualifiers": {added["property"]: [added]}}
        site.human.write("wbsetclaim", claim=theirs | changed | {"qualifiers-order": [*changed.get("qualifiers", ())]})
    assert (operator.apply().outcomes, site.front.writes) == ({"reverted" if change == "removed" else "stale": 1}, [])


def test_a_sentence_that_is_gone_is_not_cited_and_what_is_left_must_suffice(site, operator, pair, alone):
    for each in (pair[0], alone):
        site.publish(f"Arden {each.subject.id}", each.subject.id, "Arden is a town.")
    assert operator.apply().outcomes == {"stale": 2, "saved": 1}
    assert cited(site, borders(site, alone.subject)[0]) == [["heuristic"], ["inferred_from"]]


def test_a_constraint_of_the_property_is_obeyed(site, operator, alone, monkeypatch):
    rule = site.wiki.new_property("wikibase-item")
    kind, listed = site.wiki.new_item(), site.wiki.new_property("wikibase-item")
    for name, value in {"CONSTRAINT": rule, "NONE_OF": kind, "LISTED_ITEM": listed}.items():
        monkeypatch.setenv(f"BORDERBOT_EDITING__CONSTRAINTS__{name}", value)
    site.add_claim(
        site.ids["shares_border"], claim(rule, kind, qualifiers={listed: [item_snak(listed, alone.target.id)]})
    )
    assert (operator.apply().outcomes, site.front.writes) == ({"forbidden by a constraint": 1}, [])


@pytest.mark.parametrize("between", [False, True])
def test_undo_keeps_a_statement_that_somebody_has_built_on(site, operator, alone, between):
    batch = operator.apply().batch
    snaks = {site.wiki.note: [snak(site.wiki.note, "string", "theirs")]}

    def edit():
        site.human.write("wbsetreference", statement=borders(site, alone.subject)[0]["id"], snaks=snaks)

    site.front.inject(faults.before(edit), "wbeditentity") if between else edit()
    operator.undo(batch)
    assert [[*each["snaks"]] for each in borders(site, alone.subject)[0]["references"]] == [[site.wiki.note]]


@pytest.mark.parametrize("on", ["subject", "target"])
@pytest.mark.parametrize(("said", "outcome"), [("removed", "reverted"), ("deprecated", "stale")])
def test_a_no_counts_though_it_names_an_item_that_was_merged_since(site, operator, pair, on, said, outcome):
    here, there = (pair[0].subject, pair[0].target)[:: 1 if on == "subject" else -1]
    former = site.wiki.new_item()
    site.add_claim(here.id, claim(site.ids["shares_border"], former))
    remove(site, here) if said == "removed" else rewrite(site, here, rank="deprecated")
    site.human.write("wbmergeitems", fromid=former, toid=there.id)
    for each in pair:
        operator.review(each)
    assert (operator.apply().outcomes, site.front.writes) == ({outcome: 2}, [])


def test_a_statement_that_names_the_neighbour_by_a_former_id_is_not_doubled(site, operator, alone):
    site.add_claim(alone.subject.id, claim(site.ids["shares_border"], former := site.wiki.new_item()))
    site.human.write("wbmergeitems", fromid=former, toid=alone.target.id)
    assert (operator.apply().outcomes, site.front.writes) == ({"already done": 1}, [])


def test_nothing_is_written_once_somebody_says_that_the_place_has_no_neighbours(site, operator, pair):
    no_value = {"snaktype": "novalue", "property": site.ids["shares_border"]}
    site.add_claim(pair[0].subject.id, {"type": "statement", "mainsnak": no_value})
    assert (operator.apply().outcomes, site.front.writes) == ({"stale": 2}, [])


@pytest.mark.parametrize(("since", "outcome"), [(False, "saved"), (True, "stale")])
def test_an_approval_answers_only_for_the_item_that_had_no_value_then(site, operator, alone, since, outcome):
    no_value = {"type": "statement", "mainsnak": {"snaktype": "novalue", "property": site.ids["shares_border"]}}
    site.add_claim(alone.subject.id, no_value)
    [seen] = operator.store(replace(alone, doubts=(NO_VALUE._replace(detail=alone.subject.id),)))
    operator.review(seen)
    if since:
        site.add_claim(alone.target.id, no_value)
    assert operator.apply().outcomes == {outcome: 1}


def test_choosing_a_direction_does_not_answer_for_a_hidden_removal_of_the_border(site, operator, alone):
    site.add_claim(alone.subject.id, claim(site.ids["shares_border"], alone.target.id))
    held = site.human.entity(alone.subject.id)
    remove(site, alone.subject)
    site.admin.write("revisiondelete", type="revision", target=held["title"], ids=held["lastrevid"], hide="content")
    operator.review(alone, correction=Direction.NE)
    assert (operator.apply().outcomes, site.front.writes) == ({"sent to review": 1}, [])


@pytest.mark.parametrize("between", [False, True])
def test_a_statement_that_outlives_its_undo_keeps_its_dates(site, operator, new_pair, between):
    until = snak(site.ids["end_time"], "time", DAY | {"time": "+2999-01-01T00:00:00Z"})
    [proposal] = operator.store(*new_pair(back=[until]))
    batch = operator.apply().batch

    def edit():
        guid, note = borders(site, proposal.subject)[0]["id"], json.dumps("theirs")
        site.human.write("wbsetqualifier", claim=guid, property=site.wiki.note, snaktype="value", value=note)

    site.front.inject(faults.before(edit), "wbeditentity") if between else edit()
    operator.undo(batch)
    [left] = borders(site, proposal.subject)
    assert ({*left["qualifiers"]}, left.get("references")) == ({site.ids["end_time"], site.wiki.note}, None)


def test_rewriting_the_value_after_a_merge_is_no_revert(site, operator, alone):
    operator.apply()
    site.human.write("wbmergeitems", fromid=alone.target.id, toid=(present := site.wiki.new_item()))
    rewrite(site, alone.subject, mainsnak=item_snak(site.ids["shares_border"], present))
    operator.apply()
    assert operator.state(alone) is State.WRITTEN

    rewrite(site, alone.subject, mainsnak=item_snak(site.ids["shares_border"], site.wiki.new_item()))
    operator.apply()
    assert operator.state(alone) is State.REVERTED


def approve_both(operator, pair):
    seen = Seen.of(operator.record(pair[0]))
    with writing(operator.engine) as connection:
        Reviewer(connection, "Rita", Settings().ids.points).approve(seen)


def deny(operator, new, before=None):
    """On the card for the direction of the other side, after it has come to that state."""
    [theirs] = operator.store(factories.proposal(new.target.id, new.subject.id, doubts=(factories.DOUBT,)))
    [card] = (each for each in operator.records() if each.proposal.task is theirs.task)
    if before:
        factories.set_state(operator.engine, card, before, "Al")
        [card] = (each for each in operator.records() if each.id == card.id)
    with writing(operator.engine) as connection, suppress(Overtaken):
        Reviewer(connection, "Ada", ()).deny_border(Seen.of(card))


def reasons_on_cards(operator):
    new = (each for each in operator.records() if each.proposal.task is TaskName.NEIGHBOURS)
    return [(each.state, card_of(each, Settings()).reasons.count(DENIED)) for each in new]


@pytest.mark.parametrize("other_card", [None, State.APPROVED, State.WRITTEN])
def test_a_border_that_was_denied_in_another_task_waits_on_both_sides(operator, pair, other_card):
    deny(operator, pair[0], other_card)
    assert (reasons_on_cards(operator), operator.apply().outcomes) == ([(State.OPEN, 1)] * 2, {})

    approve_both(operator, pair)
    assert operator.apply().outcomes == {"saved": 2}


def test_an_approval_from_before_the_denial_does_not_answer_it(operator, pair):
    approve_both(operator, pair)
    deny(operator, pair[0])
    assert (operator.apply().outcomes, reasons_on_cards(operator)) == ({"sent to review": 2}, [(State.OPEN, 1)] * 2)

    approve_both(operator, pair)
    assert operator.apply().outcomes == {"saved": 2}


def test_a_run_says_of_a_border_that_was_denied_before_that_it_waits(operator, new_pair):
    deny(operator, (pair := new_pair())[0])
    run = Run(operator.engine, TaskName.NEIGHBOURS, operator.wiki)
    results = run.record({pair[0].subject.id: SubjectReading("read", [*pair])}, Policy.of(Settings()))
    assert [str(verdict.reason) for _, verdict in results] == [DENIED] * 2


def test_a_denial_that_is_taken_back_leaves_no_trace(operator, pair):
    approve_both(operator, pair)
    deny(operator, pair[0])
    [card] = (each for each in operator.records() if each.state is State.REJECTED)
    with writing(operator.engine) as connection:
        Reviewer(connection, "Ada", ()).take_back(Seen.of(card))
    assert (reasons_on_cards(operator), operator.apply().outcomes) == ([(State.APPROVED, 0)] * 2, {"saved": 2})
