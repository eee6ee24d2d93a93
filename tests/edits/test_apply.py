"""What is written, and what is not."""

import json
import re
from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from bot.domain.proposals import State
from bot.domain.statement_json import entity_in, snak, statements_of
from bot.settings import Gate
from bot.store.queue import Filter
from bot.store.write_policy import WRITABLE
from tests.edits.site import claim, item_value
from tests.factories import DOUBT
from tests.servers.wikibase import faults


def test_one_edit_holds_all_of_an_items_directions_and_only_the_statements_that_change(site, operator):
    north, southern, untouched = site.borders("north", "south southwest", "east")
    operator.store(north, southern)
    base = site.human.entity(north.subject.id)["lastrevid"]

    result = operator.apply()

    assert (result.edits, result.outcomes, result.problems) == (1, {"saved": 2}, [])
    assert [site.directions(each) for each in (north, southern, untouched)] == [["north"], ["south", "southwest"], []]
    (sent,) = (request.params for request in site.front.writes)
    assert (sent["action"], sent["baserevid"], sent["maxlag"]) == ("wbeditentity", str(base), "5")
    assert (sent["assert"], sent["assertuser"], "clear" in sent) == ("user", site.wiki.bot_name, False)
    assert [each["id"] for each in json.loads(sent["data"])["claims"]] == [north.statement, southern.statement]
    (edit,) = site.bot_edits(north.subject.id)
    assert f"[[{north.target.id}]] north; [[{southern.target.id}]] south and southwest" in edit["comment"]
    assert edit["comment"].endswith(f"([[:toolforge:editgroups/b/CB/{result.batch}|details]])")
    assert re.fullmatch("[0-9a-f]{4,32}", result.batch)


def test_the_reference_cites_the_revision_that_holds_the_evidence(site, operator):
    (proposal,) = site.borders("north")
    quote = replace(proposal.quotes[0], title="Sankt Ägid & Co", revision=77, side="neighbour")
    site.publish(quote.title, proposal.target.id, "It has grown since.", quote.sentence)
    operator.store(replace(proposal, evidence=(quote,)))

    operator.apply()

    (reference,) = site.statement(proposal)["references"]
    wikipedia, url, day = (reference["snaks"][site.ids[key]][0] for key in ("imported_from", "import_url", "retrieved"))
    assert entity_in(wikipedia) == site.ids["wikipedias"]["enwiki"]
    assert url["datavalue"]["value"] == f"{site.wikipedia.url}/w/index.php?title=Sankt_%C3%84gid_%26_Co&oldid=77"
    assert day["datavalue"]["value"]["time"] == f"+{datetime.now(UTC):%Y-%m-%d}T00:00:00Z"


def test_a_corrected_direction_names_the_reviewer_and_cites_no_article(site, operator, border):
    operator.review(border, reviewer="Rita Zäh", correction="east")
    site.publish(border.quotes[0].title, border.subject.id, "The article no longer matters.")

    operator.apply()

    assert (site.directions(border), site.bot_references(border)) == (["east"], [])
    assert "east; reviewed by Rita Zäh (" in site.bot_edits(border.subject.id)[0]["comment"]


def test_only_what_is_approved_or_passes_the_current_gate_is_written(site, operator):
    (trial,), (approved,) = site.borders("north", confidence=0.6), site.borders("north", confidence=0.6)
    (doubtful,), (rejected,) = site.borders("north", doubts=(DOUBT,)), site.borders("north")
    (other_model,) = site.borders("north", models=("a/smaller-model",))
    village = site.part_of()
    operator.store(trial, approved, doubtful, rejected, other_model, village, gate=Gate(write=0.5))
    operator.review(approved)
    operator.review(rejected, State.REJECTED)

    assert operator.apply().outcomes == {"saved": 1}
    assert [request.params["id"] for request in site.front.writes] == [approved.subject.id]


@pytest.mark.parametrize("wiki_read", ["", "demo", "https://other.example/w/api.php"])
def test_proposals_from_another_wiki_are_never_written(site, operator, wiki_read):
    (proposal,) = operator.store(*site.borders("north"), wiki=wiki_read)
    operator.review(proposal)

    assert (operator.apply().outcomes, site.front.writes) == ({}, [])


def test_a_run_writes_only_what_it_saw(site, operator, border):
    (seen,) = operator.store(*site.borders("east"))

    operator.apply(wanted=Filter(WRITABLE, run=2))

    assert (site.directions(border), site.directions(seen)) == ([], ["east"])


def test_a_rejection_that_comes_while_the_item_is_being_checked_is_obeyed(site, operator, border):
    site.wikipedia.inject(faults.before(lambda: operator.review(border, State.REJECTED)))

    operator.apply()

    assert (site.front.writes, operator.state(border)) == ([], State.REJECTED)


def test_max_edits_leaves_the_rest_pending(site, operator):
    operator.store(*site.borders("north", "east"), *site.borders("north"), *site.borders("north"))

    first, second = operator.apply(max_edits=2), operator.apply(max_edits=2)

    assert (first.edits, first.ending, second.edits, second.ending) == (2, "reached the limit of edits", 1, "finished")


def test_the_statement_keeps_its_id_and_is_not_doubled(site, operator, border):
    operator.apply()

    statements = statements_of(site.human.entity(border.subject.id), site.ids["shares_border"])
    assert [each["id"] for each in statements] == [border.statement]


def test_other_references_stay_and_a_rerun_changes_nothing(site, operator, border):
    site.add_reference(border)
    site.add_qualifier(border, "old")
    site.human.write("wbsetclaim", claim=site.statement(border) | {"rank": "preferred"})
    operator.apply()
    written = site.statement(border)

    operator.store(border)
    operator.apply()

    assert (site.notes(border), written["rank"], len(site.bot_references(border))) == (
        ["old", "theirs"],
        "preferred",
        1,
    )
    assert (site.statement(border), len(site.front.writes)) == (written, 1)


def test_a_reference_to_the_same_revision_is_not_added_again(site, operator, border):
    url = f"{site.wikipedia.url}/w/index.php?title=Arden_{border.subject.id}&oldid=1"
    snaks = {site.ids["import_url"]: [snak(site.ids["import_url"], "string", url)]}
    site.human.write("wbsetreference", statement=border.statement, snaks=snaks)

    operator.apply()

    assert (site.directions(border), len(site.statement(border)["references"])) == (["north"], 1)


def test_an_item_is_edited_once_even_if_its_proposals_came_apart(site, operator):
    first, second = site.borders("north", "east")
    operator.store(first, *site.borders("west"))
    operator.store(first, second)
    operator.review(second)

    assert operator.apply().outcomes == {"saved": 3}
    assert len(site.bot_edits(first.subject.id)) == 1


@pytest.mark.parametrize("whose", ["subject", "target"])
def test_a_merged_item_is_left_and_the_run_goes_on(site, operator, border, whose):
    (other,) = operator.store(*site.borders("east"))
    site.merge_away(getattr(border, whose).id)

    result = operator.apply()

    assert (result.outcomes, result.problems) == ({"merged": 1, "saved": 1}, [])
    assert [request.params["id"] for request in site.front.writes] == [other.subject.id]


@pytest.mark.parametrize("whose", ["subject", "target"])
def test_a_deleted_item_is_left(site, operator, border, whose):
    site.administer("delete", getattr(border, whose).id)

    assert (operator.apply().outcomes, site.front.writes) == ({"deleted": 1}, [])


def test_a_border_that_has_ended_is_stale(site, operator, border):
    site.human.write("wbsetqualifier", claim=border.statement, property=site.ids["end_time"], snaktype="somevalue")

    operator.apply()

    assert operator.reports == ["stale: the border has ended"]


def test_a_statement_that_the_wiki_would_refuse_does_not_hold_up_the_others(site, operator):
    broken, sound, unknown = operator.store(*site.borders("north", "east", "north-northeast"))
    gone = site.wiki.new_item()
    site.qualify(broken, site.ids["located_in"], {"entity-type": "item", "id": gone})
    site.administer("delete", gone)

    assert operator.apply().outcomes == {"invalid": 2, "saved": 1}
    assert [operator.state(each) for each in (broken, sound, unknown)] == [State.OPEN, State.WRITTEN, State.OPEN]


@pytest.mark.parametrize(
    ("text", "owner", "report"),
    [
        ("It borders nothing.", "subject", "stale: the quoted text is no longer in"),
        (None, "target", "now belongs to"),
    ],
)
def test_a_proposal_is_stale_if_its_article_no_longer_backs_it(site, operator, border, text, owner, report):
    quote = border.quotes[0]
    operator.review(border)
    site.publish(quote.title, getattr(border, owner).id, text or quote.sentence)

    operator.apply()

    assert report in operator.reports[0]
    assert (site.front.writes, operator.state(border)) == ([], State.STALE)
    operator.store(replace(border, confidence=0.5))  # new evidence goes back to review
    assert (operator.state(border), operator.record(border).reviewer) == (State.OPEN, None)


def test_a_border_and_a_parent_of_one_item_go_into_a_batch_each(site, operator):
    village, neighbour = site.part_of(), site.wiki.new_item()
    site.add_claim(village.subject.id, claim(site.ids["shares_border"], neighbour))
    (statement,) = statements_of(site.human.entity(village.subject.id), site.ids["shares_border"])
    (template,) = site.borders("west")
    target = replace(template.target, id=neighbour)
    border = replace(template, subject=village.subject, target=target, statement=statement["id"], evidence=())
    operator.store(village, border)
    operator.review(village)

    first, second = operator.apply_all()

    assert (site.directions(border), len(site.bot_references(village))) == (["west"], 1)
    parent, direction = (edit["comment"] for edit in site.bot_edits(village.subject.id))
    assert (first.batch in parent, second.batch in direction, "reviewed" in direction) == (True, True, False)


def test_the_limit_of_edits_is_for_all_tasks_together(site, operator):
    operator.store(*site.borders("north"), *site.borders("east"), village := site.part_of())
    operator.review(village)

    assert [each.edits for each in operator.apply_all(max_edits=2)] == [1, 1]


@pytest.mark.parametrize("qualifier", ["direction", "plain_direction"])
@pytest.mark.parametrize(
    ("theirs", "state", "report"),
    [
        ("north", State.DONE, "already done: the statement has that direction"),
        ("south", State.DIFFERS, "differs from the wiki: it says south, not north; the bot leaves that as it is"),
    ],
)
def test_a_direction_that_is_there_already_is_told_from_another(
    site, operator, border, qualifier, theirs, state, report
):
    site.qualify(border, site.ids[qualifier], item_value(site.ids["points"][theirs]))

    operator.apply()

    assert (operator.reports, operator.state(border), site.front.writes) == ([report], state, [])


@pytest.mark.parametrize("whose", ["subject", "target"])
def test_the_border_of_a_place_that_has_been_dissolved_is_stale(site, operator, border, whose):
    dissolved = {"snaktype": "somevalue", "property": site.ids["dissolved"]}
    site.add_claim(getattr(border, whose).id, {"type": "statement", "mainsnak": dissolved})

    assert (operator.apply().outcomes, site.front.writes) == ({"stale": 1}, [])


def test_the_approval_of_a_reviewer_who_has_been_blocked_is_withdrawn(site, operator):
    theirs, other = operator.store(*site.borders("north", "east", doubts=(DOUBT,)))
    operator.review(theirs, reviewer=site.human.name, correction="west")
    operator.review(other, reviewer="Nobody that the wiki knows")
    site.admin.write("block", user=site.human.name, expiry="10 minutes")
    try:
        result = operator.apply()
    finally:
        site.admin.write("unblock", user=site.human.name)

    record = operator.record(theirs)
    assert (result.outcomes, site.directions(theirs)) == ({"approval withdrawn": 1, "saved": 1}, [])
    assert (record.state, record.reviewer, record.correction) == (State.OPEN, None, ())


def test_without_the_bot_flag_unreviewed_edits_end_for_good_with_the_trial(site, operator):
    operator.store(*(site.borders("north")[0] for _ in range(3)))
    trial = {"editing": {"trial_edits": 2}}
    operator.undo(operator.apply(max_edits=1, **trial).batch)
    assert operator.apply(**trial).edits == 1

    approved, unreviewed = operator.store(*site.borders("north", "east"))
    operator.review(approved)
    assert (operator.apply(**trial).outcomes, site.directions(unreviewed)) == ({"saved": 1}, [])
    assert operator.apply(editing={"trial_edits": 2, "bot_flag": True}).edits == 2


def test_two_jobs_cannot_both_make_the_last_trial_edit(site, operator, border):
    operator.store(*site.borders("east"))
    trial = {"editing": {"trial_edits": 1}}
    site.wikipedia.inject(faults.before(lambda: operator.apply(**trial)))

    operator.apply(**trial)

    assert len(site.front.writes) == 1
