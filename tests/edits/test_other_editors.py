"""Another person edits the same item, at the worst moments. Their work must be intact at the end."""

import pytest

from bot.domain.proposals import State
from bot.domain.statement_json import entity_in
from bot.store.edits import unsettled
from tests.servers.wikibase import faults


def label(site, border, sibling):
    site.set_label(border)
    return lambda: site.human.entity(border.subject.id)["labels"]["en"]["value"] == "theirs"


def other_qualifier(site, border, sibling):
    site.add_qualifier(border)
    return lambda: site.notes(border) == ["theirs"]


def other_direction(site, border, sibling):
    site.add_direction(border, "west")
    return unchanged(site, border)


def removed(site, border, sibling):
    site.remove_statement(border)
    return lambda: site.statement(border) is None


def reference(site, border, sibling):
    site.add_reference(border)
    return lambda: site.notes(border) == ["theirs"]


def other_value(site, border, sibling):
    site.change_value(border, site.wiki.new_item())
    return unchanged(site, border)


def deprecated(site, border, sibling):
    site.deprecate(border)
    return unchanged(site, border)


def same_direction(site, border, sibling):
    site.add_direction(border, "north")
    return unchanged(site, border)


def other_statement(site, border, sibling):
    site.add_qualifier(sibling)
    return lambda: site.notes(sibling) == ["theirs"]


def unchanged(site, border):
    theirs = site.statement(border)
    return lambda: site.statement(border) == theirs


CASES = {
    "a": (label, State.WRITTEN),
    "b": (other_qualifier, State.WRITTEN),
    "c": (other_direction, State.DIFFERS),
    "d": (removed, State.STALE),
    "e": (reference, State.WRITTEN),
    "f": (other_value, State.STALE),
    "g": (deprecated, State.STALE),
    "h": (same_direction, State.DONE),
    "i": (other_statement, State.WRITTEN),
}


@pytest.mark.parametrize("moment", ["before the read", "during the checks", "before the write", "reply lost"])
@pytest.mark.parametrize("case", CASES)
def test_the_other_editors_work_is_intact(site, operator, case, moment):
    border, sibling = operator.store(*site.borders("north", "east"))
    (act, state), checks = CASES[case], []

    def edit():
        checks.append(act(site, border, sibling))

    if moment == "before the read":
        edit()
    elif moment == "during the checks":
        site.wikipedia.inject(faults.before(edit))
    else:
        site.front.inject(faults.before(edit), "wbeditentity")
        site.front.inject(faults.lost_reply, "wbeditentity", times=int(moment == "reply lost"))

    result = operator.apply()

    (intact,) = checks
    assert intact()
    assert (operator.state(border), operator.state(sibling), result.problems) == (state, State.WRITTEN, [])
    assert site.directions(sibling) == ["east"]
    assert len(site.bot_references(border)) == (state is State.WRITTEN)
    if state is State.WRITTEN:
        assert site.directions(border) == ["north"]
    if moment in ("before the read", "during the checks") or case in "ad":
        assert len(site.bot_edits(border.subject.id)) == 1


def test_a_removal_that_got_in_between_is_made_again(site, operator, border):
    site.add_reference(border)
    (theirs,) = site.statement(border)["references"]
    remove = {"statement": border.statement, "references": theirs["hash"]}
    site.front.inject(faults.before(lambda: site.human.write("wbremovereferences", **remove)), "wbeditentity")

    operator.apply()

    assert (site.notes(border), site.directions(border)) == ([], ["north"])


def test_a_repair_keeps_what_came_after_the_clash_and_is_itself_repaired(site, operator, border, caplog):
    numbers = iter("123")
    site.front.inject(faults.before(lambda: site.add_qualifier(border, next(numbers))), "wbeditentity", times=2)
    site.front.inject(faults.after(lambda: site.add_reference(border, "later")), "wbeditentity")

    result = operator.apply()

    assert (sorted(site.notes(border)), site.directions(border)) == (["1", "2", "later"], ["north"])
    assert (result.edits, len(site.bot_edits(border.subject.id)), unsettled(operator.engine, operator.wiki)) == (
        1,
        3,
        [],
    )
    assert f"{border.subject.id}: restored the edit" in caplog.text


def test_a_repair_that_is_refused_fails_the_run_and_is_made_by_the_next(site, operator, border):
    other, item = site.wiki.new_item(), border.subject.id
    site.front.inject(faults.before(lambda: site.change_value(border, other)), "wbeditentity")
    site.front.inject(faults.after(lambda: site.administer("protect", item, protections="edit=sysop")), "wbeditentity")

    assert "overwrote another edit, which is not restored yet" in operator.apply().problems[-1]

    site.administer("protect", item, protections="edit=all")
    site.write_page(site.stop_page, "Not even this keeps a repair from being made.")
    operator.apply()
    assert (entity_in(site.statement(border)["mainsnak"]), site.directions(border)) == (other, [])


@pytest.mark.parametrize("removes", [False, True])
def test_a_request_that_arrives_long_after_its_timeout_harms_nobody(site, operator, border, removes):
    held = []
    site.front.inject(held.append, "wbeditentity")
    assert operator.apply().outcomes == {"saved": 1}
    site.add_qualifier(border)
    if removes:
        site.remove_directions(border)
    held[0]()
    assert site.notes(border) == []

    operator.apply()

    assert (site.notes(border), site.directions(border)) == (["theirs"], [] if removes else ["north"])


def test_a_late_request_does_not_lift_a_rejection(site, operator, border):
    held = []
    site.front.inject(held.append, "wbeditentity")
    operator.apply(wikis={"attempts": 1})
    operator.review(border, State.REJECTED)
    site.deprecate(border)
    held[0]()

    operator.apply()

    assert (operator.state(border), site.directions(border)) == (State.REJECTED, [])
