"""The look at an item's history: bounded, remembered, and a matter for a person where it has gaps."""

import pytest

from bot.domain.proposals import State
from bot.edits.checks import item_history
from bot.settings import Settings
from bot.store.write_policy import Policy, Status
from tests.servers.wikibase import faults


def hide(site, border, revision):
    title = site.human.entity(border.subject.id)["title"]
    site.admin.write("revisiondelete", type="revision", target=title, ids=revision, hide="content")


def latest(site, border):
    return site.human.entity(border.subject.id)["lastrevid"]


def standing(operator, border):
    policy, record = Policy.of(Settings()), operator.record(border)
    return policy.status(record), [each.kind for each in policy.reasons(record)]


def downloaded(site):
    """The old revisions that the bot has asked for."""
    return [int(id_) for each in site.front.requests for id_ in each.params.get("revids", "").split("|") if id_]


def tidy_up(site, border, times):
    """Edits that remove something and do not say what."""
    for _ in range(times):
        site.add_qualifier(border)
        bare = {key: value for key, value in site.statement(border).items() if "qualifiers" not in key}
        site.add_claim(border.subject.id, bare)


@pytest.mark.parametrize("approved_before", [False, True])
def test_a_hidden_revision_that_could_hold_a_removed_direction_needs_a_person(site, operator, border, approved_before):
    site.add_direction(border, "south")
    held = latest(site, border)
    site.remove_directions(border)
    hide(site, border, held)
    if approved_before:
        operator.review(border)

    assert (operator.apply().outcomes, site.front.writes) == ({"sent to review": 1}, [])

    operator.store(border)
    assert standing(operator, border) == (Status.REVIEW, [item_history.HIDDEN])
    operator.review(border)
    assert operator.apply().outcomes == {"saved": 1}


def test_a_hidden_change_of_a_label_is_no_doubt(site, operator, border):
    site.set_label(border, "something rude")
    rude = latest(site, border)
    site.set_label(border)
    hide(site, border, rude)

    assert operator.apply().outcomes == {"saved": 1}


def test_a_history_that_cannot_be_cleared_within_the_bound_goes_to_review_and_is_read_once(site, operator, border):
    tidy_up(site, border, 6)
    bound = {"history_bytes": 3000}

    assert operator.apply(editing=bound).outcomes == {"sent to review": 1}

    title = site.human.entity(border.subject.id)["title"]
    listed = site.human.read("query", prop="revisions", titles=title, rvprop="ids|size", rvlimit="max", formatversion=2)
    sizes = {each["revid"]: each["size"] for each in listed["query"]["pages"][0]["revisions"]}
    assert 0 < sum(sizes[each] for each in downloaded(site)) <= 3000
    assert standing(operator, border) == (Status.REVIEW, [item_history.TOO_LONG])
    operator.review(border)
    site.front.requests.clear()
    assert (operator.apply(editing=bound).outcomes, downloaded(site)) == ({"saved": 1}, [])


def test_a_history_that_is_too_long_to_list_goes_to_review(site, operator, border, monkeypatch):
    monkeypatch.setattr(item_history, "MOST_LISTED", 3)
    tidy_up(site, border, 2)

    assert operator.apply().outcomes == {"sent to review": 1}


def test_a_retry_and_a_later_run_read_only_what_is_new_and_still_find_a_removal(site, operator, border):
    tidy_up(site, border, 2)
    site.front.inject(faults.throttled, "wbeditentity", times=2)
    site.front.inject(
        faults.api_error("internal_api_error_Exception"), "wbeditentity", when=lambda _: len(site.front.writes) == 3
    )
    operator.apply()
    of_the_item = (each for each in site.front.requests if "pageids" in each.params)  # not of the talk page
    listings = [each for each in of_the_item if "rvlimit" in each.params and "rvendid" not in each.params]
    assert (len(listings), len(downloaded(site)), len(site.front.writes)) == (1, 4, 3)

    cleared = latest(site, border)
    site.add_direction(border, "south")
    held = latest(site, border)
    site.remove_directions(border)
    site.front.requests.clear()
    operator.apply()

    assert (operator.state(border), downloaded(site)) == (State.REVERTED, [cleared, held])
