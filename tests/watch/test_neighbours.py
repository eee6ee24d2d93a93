"""Watching new border statements, and edits that follow the neighbour's statement."""

import pytest
from msgspec.structs import replace

from bot.domain.compass import Direction
from bot.domain.evidence import Line, Stance, StatementBack
from bot.domain.proposals import State
from bot.domain.statement_json import item_snak, snak
from tests.edits.pairs import DAY, borders, directed, remove, rewrite
from tests.edits.site import claim
from tests.factories import set_state
from tests.servers.wikibase.faults import Reply


def waiting(operator):
    return [each for each in operator.records() if each.state is State.OPEN and each.proposal.retracts]


def approve(operator):
    for record in waiting(operator):
        set_state(operator.engine, record, State.APPROVED)


def test_an_untouched_pair_needs_nobody_and_is_downloaded_once(site, operator, pair, watch):
    operator.apply(max_edits=1)
    assert watch()["needs_a_person"] == []
    operator.apply()
    assert watch()["needs_a_person"] == []

    del site.front.requests[:]
    assert watch()["watched"] == 2
    assert not [each for each in site.front.requests if "claims" in each.params.get("props", "")]


@pytest.mark.parametrize("change", ["removed", "deprecated", "ended", "another item"])
def test_a_no_to_one_side_proposes_to_remove_the_other(site, operator, pair, watch, change):
    operator.apply()
    watch()
    here, there = pair[0].subject, pair[0].target
    ended = borders(site, here)[0]["qualifiers"] | {site.ids["end_time"]: [snak(site.ids["end_time"], "time", DAY)]}
    changes = {"deprecated": {"rank": "deprecated"}, "ended": {"qualifiers": ended}}
    changes["another item"] = {"mainsnak": item_snak(site.ids["shares_border"], site.wiki.new_item())}
    remove(site, here) if change == "removed" else rewrite(site, here, **changes[change])
    theirs = [each["mainsnak"] for each in borders(site, here)]

    digest = watch()

    assert len(digest["reverts"]) == (change != "ended")
    assert [each["page"] for each in digest["changed_sources"]] == [here.id]
    approve(operator)
    operator.apply()
    assert (borders(site, there), [each["mainsnak"] for each in borders(site, here)]) == ([], theirs)
    assert watch()["reverts"] == []


@pytest.mark.parametrize("approved", [False, True])
def test_the_copy_stays_if_the_neighbours_statement_comes_back(site, operator, alone, watch, approved):
    operator.apply()
    remove(site, alone.target)
    assert "is gone" in watch()["changed_sources"][0]["detail"]
    if approved:
        approve(operator)
    site.add_claim(alone.target.id, claim(site.ids["shares_border"], alone.subject.id))

    assert watch()["needs_a_person"] == []
    assert (operator.apply().edits, len(borders(site, alone.subject))) == (0, 1)

    remove(site, alone.target)
    assert watch()["needs_a_person"]
    assert len(waiting(operator)) == 1


def test_an_edit_to_the_article_does_not_withdraw_what_the_neighbour_gave_rise_to(site, operator, alone, watch):
    operator.apply()
    remove(site, alone.target)
    watch()
    site.publish(alone.quotes[0].title, alone.subject.id, alone.quotes[0].sentence, "It is old.")
    watch()
    assert len(waiting(operator)) == 1


def test_once_one_side_is_taken_back_the_other_is_proposed(site, operator, pair, watch):
    first = operator.apply(max_edits=1).batch
    operator.apply()
    operator.undo(first)
    watch()
    assert [each.proposal.subject for each in waiting(operator)] == [pair[1].subject]


def test_undoing_a_removal_makes_no_second_statement(site, operator, alone, watch):
    operator.apply()
    remove(site, alone.target)
    watch()
    approve(operator)
    batch = operator.apply().batch
    site.add_claim(alone.subject.id, claim(site.ids["shares_border"], alone.target.id))
    assert (operator.undo(batch).outcomes, len(borders(site, alone.subject))) == ({"already gone": 1}, 1)


def test_a_direction_that_is_added_later_leaves_the_references_alone(site, operator, new_pair, watch):
    [drafted] = new_pair(back=[])
    evidence = tuple(piece for piece in drafted.evidence if not isinstance(piece, Line))
    operator.store(replace(drafted, directions=(), evidence=evidence))
    operator.apply()
    rewrite(site, drafted.subject, qualifiers=directed(site, "east"))

    digest = watch()
    assert (digest["needs_a_person"], len(digest["changes"])) == ([], 1)


def test_references_that_are_rewritten_after_a_merge_are_still_the_bots_to_undo(site, operator, alone):
    batch, inferred_from = operator.apply().batch, site.ids["inferred_from"]
    site.human.write("wbmergeitems", fromid=alone.target.id, toid=(present := site.wiki.new_item()))
    references = [
        {"snaks": each["snaks"] | {inferred_from: [item_snak(inferred_from, present)]}}
        if inferred_from in each["snaks"]
        else each
        for each in borders(site, alone.subject)[0]["references"]
    ]
    rewrite(site, alone.subject, mainsnak=item_snak(site.ids["shares_border"], present), references=references)
    assert (operator.undo(batch).outcomes, borders(site, alone.subject)) == ({"undone": 1}, [])


@pytest.mark.parametrize("kind", ["border", "alone"])
def test_a_value_that_is_rewritten_after_a_merge_is_only_listed_and_can_be_undone(site, operator, watch, request, kind):
    proposal = request.getfixturevalue(kind)
    batch = operator.apply().batch
    site.human.write("wbmergeitems", fromid=proposal.target.id, toid=(present := site.wiki.new_item()))
    rewrite(site, proposal.subject, mainsnak=item_snak(site.ids["shares_border"], present))

    digest = watch()
    assert (digest["needs_a_person"], ["merged" in each["detail"] for each in digest["changes"]]) == ([], [True])

    assert operator.undo(batch).outcomes == {"undone": 1}
    left = [(each.get("qualifiers"), each.get("references")) for each in borders(site, proposal.subject)]
    assert left == [(None, None)] * (kind == "border")


@pytest.mark.parametrize(("now", "proposed"), [("southwest", 0), ("west", 1)])
def test_a_direction_that_was_turned_round_follows_its_source(site, operator, mapped_pair, watch, now, proposed):
    back = StatementBack("", (Direction.NE,), stance=Stance.SOURCE)
    ours, theirs = mapped_pair(back, back)
    site.add_direction(theirs, "southwest")
    operator.store(ours)
    operator.apply()
    watch()
    site.remove_directions(theirs)
    site.add_direction(theirs, now)

    assert len(watch()["changed_sources"]) == proposed
    approve(operator)
    operator.apply()
    assert site.directions(ours) == ["northeast"] * (not proposed)


def test_a_reply_without_the_merged_item_ends_the_round_with_a_digest(site, operator, border, borderbot):
    operator.apply()
    site.human.write("wbmergeitems", fromid=border.target.id, toid=(present := site.wiki.new_item()))
    rewrite(site, border.subject, mainsnak=item_snak(site.ids["shares_border"], present))
    site.front.inject(
        lambda _: Reply.of({"entities": {}}),
        action="wbgetentities",
        times=None,
        when=lambda request: request.params["ids"] == border.target.id,
    )
    assert f"the wiki did not return {border.target.id}" in borderbot("watch", status=1).stdout

    site.front.clear_faults()
    assert "merged" in borderbot("watch").stdout
