"""The wiki fails, refuses or keeps the bot waiting."""

import time

import pytest

from bot.domain.proposals import State
from bot.util.errors import Failure
from bot.util.stopping import Stop
from tests.servers.wikibase import faults
from tests.servers.wikibase.state import NEWCOMER

SAVED = {
    "lost reply": faults.lost_reply,
    "cut reply": faults.cut_reply,
    "timeout": faults.timeout(3),
    "gateway error": faults.http_error(504, handled=True),
    "repeated on the way": lambda answer: answer() and answer(),
}
NOT_SAVED = {
    "lost request": faults.lost_request,
    "429": faults.http_error(429),
    "503": faults.http_error(503),
    "maxlag": faults.maxlag(retry_after=0),
    "throttled": faults.throttled,
    "read-only": faults.api_error("readonly"),
    "bad token": faults.api_error("badtoken"),
    "late conflict": faults.api_error("failed-save", "edit-conflict"),
}


@pytest.mark.parametrize("name", SAVED | NOT_SAVED)
def test_an_edit_is_saved_once_and_sent_again_only_if_it_was_not(site, operator, border, name):
    site.front.inject((SAVED | NOT_SAVED)[name], "wbeditentity")

    result = operator.apply(wikis={"timeout": 2.5} if name == "timeout" else {})

    assert (result.edits, result.outcomes, result.problems) == (1, {"saved": 1}, [])
    assert (len(site.bot_edits(border.subject.id)), len(site.front.writes)) == (1, 1 if name in SAVED else 2)


def test_an_expired_session_is_renewed(site, operator, border):
    site.front.inject(faults.before(lambda: site.end_session(site.front.writes[-1])), "wbeditentity")

    assert operator.apply().outcomes == {"saved": 1}
    assert [request.action for request in site.front.requests].count("login") == 2


def test_retry_after_is_obeyed_and_everything_is_read_again_after_the_wait(site, operator, border):
    site.front.inject(
        faults.before(lambda: site.publish(border.quotes[0].title, border.subject.id, "No.")), "wbeditentity"
    )
    site.front.inject(faults.maxlag(retry_after=1), "wbeditentity")
    start = time.monotonic()

    assert operator.apply().outcomes == {"stale": 1}
    assert (time.monotonic() - start >= 1, len(site.front.writes)) == (True, 1)


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("lagged", faults.maxlag(600, 60)),
        ("throttled", faults.http_error(429, 60)),
        ("read-only", NOT_SAVED["read-only"]),
    ],
)
def test_in_long_lag_the_run_ends_cleanly_and_the_work_stays_pending(site, operator, border, name, fault):
    (approved,) = operator.store(*site.borders("east"))
    operator.review(approved)
    site.front.inject(fault, "wbeditentity", times=None)

    result = operator.apply(editing={"patience": 0.02})

    assert (result.outcomes, result.problems, result.ending.split(":")[0]) == ({name: 1}, [], name)
    assert (operator.state(border), operator.state(approved)) == (State.OPEN, State.APPROVED)
    site.front.clear_faults()
    assert operator.apply().outcomes == {"saved": 2}


def test_a_wait_ends_when_the_time_is_up(site, operator, border):
    site.front.inject(faults.maxlag(retry_after=200), "wbeditentity")

    assert (operator.apply(stop=Stop(0.5)).ending, operator.state(border)) == ("out of time", State.OPEN)


def histories_asked_for(site):
    return [request for request in site.front.requests if "rvlimit" in request.params]


def test_a_protected_item_is_skipped_before_anything_large_is_read(site, operator, border):
    site.administer("protect", border.subject.id, protections="edit=sysop")

    result = operator.apply()

    assert (result.outcomes, result.problems, operator.state(border)) == ({"protected": 1}, [], State.OPEN)
    assert "needs the user right editprotected" in operator.reports[0]
    assert (histories_asked_for(site), site.front.writes) == ([], [])
    assert not [each for each in site.front.requests if "claims" in each.params.get("props", "")]


def test_a_new_account_is_told_what_to_ask_for_to_edit_semi_protected_items(site, operator, monkeypatch):
    site.needs_the_stand_in()
    monkeypatch.setenv("BORDERBOT_USERNAME", NEWCOMER)
    *countries, village = operator.store(*(site.borders("north")[0] for _ in range(5)))
    for country in countries:
        site.administer("protect", country.subject.id, protections="edit=autoconfirmed")

    first, second = operator.apply(), operator.apply()

    assert (first.outcomes, first.problems, site.directions(village)) == ({"protected": 4, "saved": 1}, [], ["north"])
    assert "ask an administrator for the group “confirmed”" in first.notes[0]
    assert second.problems == first.notes
    monkeypatch.setenv("BORDERBOT_USERNAME", site.wiki.bot_login[0])
    assert operator.apply().outcomes == {"saved": 4}


@pytest.mark.parametrize("undoing", [False, True])
def test_the_query_services_lag_is_learnt_before_a_history_is_fetched(site, operator, border, undoing, monkeypatch):
    batch = operator.apply().batch if undoing else None
    site.set_label(border)
    site.front.requests.clear()
    site.front.inject(
        faults.query_service_lag(720), times=None, when=lambda sent: float(sent.params.get("maxlag", 99)) < 12
    )
    monkeypatch.setenv("BORDERBOT_EDITING__PATIENCE", "0")

    result = operator.undo(batch) if undoing else operator.apply()

    assert (result.outcomes, histories_asked_for(site), site.front.writes) == ({"lagged": 1}, [], [])


def test_what_a_filter_refused_is_not_tried_again(site, operator, border):
    site.front.inject(faults.api_error("failed-save", "abusefilter-disallowed"), "wbeditentity")

    assert (operator.apply().outcomes, operator.apply().outcomes) == ({"refused by a filter": 1}, {})
    assert (operator.state(border), len(site.front.writes)) == (State.REFUSED, 1)


@pytest.mark.parametrize("outcome", ["merged", "deleted"])
def test_an_item_that_goes_between_the_read_and_the_write(site, operator, border, outcome):
    remove = site.merge_away if outcome == "merged" else lambda item: site.administer("delete", item)
    site.front.inject(faults.before(lambda: remove(border.subject.id)), "wbeditentity")

    assert operator.apply().outcomes == {outcome: 1}


def test_a_block_stops_the_run(site, operator, border):
    operator.store(*site.borders("east"))
    site.admin.write("block", user=site.wiki.bot_name, expiry="10 minutes")
    try:
        result = operator.apply()
    finally:
        site.admin.write("unblock", user=site.wiki.bot_name)

    assert (result.outcomes, len(site.front.writes), operator.state(border)) == ({"blocked": 1}, 1, State.OPEN)
    assert result.problems[0].startswith("blocked")


def test_one_item_that_keeps_failing_does_not_stop_the_run(site, operator, border):
    operator.store(*site.borders("east"))
    site.front.inject(faults.http_error(500), times=None, when=lambda sent: sent.params.get("id") == border.subject.id)

    result = operator.apply()

    assert (result.outcomes, operator.state(border)) == ({"no reply": 1, "saved": 1}, State.OPEN)
    assert result.problems[0].startswith(f"{border.subject.id}: no reply")


@pytest.mark.parametrize(
    ("error", "outcome"),
    [
        (["internal_api_error_Exception"], "failed"),
        (["failed-save", "abusefilter-disallowed"], "refused by a filter"),
        (["modification-failed"], "invalid"),
    ],
)
def test_three_items_in_a_row_end_the_run_but_do_not_hold_up_the_next(site, operator, error, outcome):
    *bad, good = operator.store(*(site.borders("north")[0] for _ in range(4)))
    items = [each.subject.id for each in bad]
    site.front.inject(faults.api_error(*error), times=None, when=lambda sent: sent.params.get("id") in items)

    first = operator.apply()
    operator.apply()

    assert (first.outcomes, first.problems[0].startswith("halted: 3 items in a row")) == ({outcome: 3}, True)
    assert site.directions(good) == ["north"]


def test_a_lost_reply_is_traced_although_the_wiki_normalised_an_old_value(site, operator, border):
    def normalise():
        params = site.front.writes[-1].params
        params["data"] = params["data"].replace("old_file", "Old file")

    site.add_reference(border, "old_file")
    site.front.inject(faults.before(lambda: (normalise(), site.add_qualifier(border))), "wbeditentity")
    site.front.inject(faults.lost_reply, "wbeditentity")

    assert operator.apply().outcomes == {"saved": 1}
    assert site.notes(border) == ["theirs", "Old file"]


def test_an_unreadable_article_is_never_taken_for_a_changed_one(site, operator, border):
    site.wikipedia.inject(faults.cut_reply, times=None)

    assert (operator.apply().outcomes, operator.state(border)) == ({"no reply": 1}, State.OPEN)


def test_an_account_without_the_promised_bot_flag_makes_no_edit(site, operator, border, monkeypatch):
    monkeypatch.setenv("BORDERBOT_USERNAME", site.wiki.human_login[0])
    monkeypatch.setenv("BORDERBOT_PASSWORD", site.wiki.human_login[1])

    with pytest.raises(Failure, match="has no bot right"):
        operator.apply(editing={"bot_flag": True})
    assert site.front.writes == []


def test_the_bot_flag_is_asserted_and_set(site, operator, border):
    operator.apply(editing={"bot_flag": True})

    title = site.human.entity(border.subject.id)["title"]
    latest = site.human.read("query", list="recentchanges", rctitle=title, rcprop="flags")["query"]["recentchanges"][0]
    assert (site.front.writes[0].params["assert"], "bot" in latest) == ("bot", True)
