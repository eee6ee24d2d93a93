"""Whoever settles a dispute sees both sides, and both sides learn how it ended."""

import pytest

from bot.domain.proposals import State
from bot.review.web.app import create_app
from bot.settings import Settings
from tests.factories import set_state, store
from tests.review.samples import MARKUP, parse, post, records, text_of, waiting


@pytest.fixture
def team(engine, settings):
    store(engine, waiting(1))
    team = {
        name: create_app(Settings(review={"name": name}), public=False).test_client() for name in ("Ada", "Bob", "Cy")
    }
    post(team["Ada"], "/approve", seen="1.1", reason="see the map")
    post(team["Bob"], "/reject", seen="1.2", reason=MARKUP[:28])
    return team


@pytest.mark.parametrize("path", ["/?status=disputed", "/proposals/1"])
def test_the_card_says_who_objects_and_why(team, path):
    assert [text_of(each) for each in parse(team["Cy"].get(path).text).findall(".//*[@id='stage']/div/ul/li")] == [
        "Ada approved “Brill 1 lies north of Arden 1”: see the map",
        f"Bob rejected “Brill 1 lies north of Arden 1”: {MARKUP[:28]}",
    ]


@pytest.mark.parametrize(("verb", "status"), [("/approve", "approved"), ("/reject", "rejected")])
def test_both_sides_find_the_outcome_among_their_decisions(team, verb, status):
    post(team["Cy"], verb, seen="1.3", reason="I looked it up")
    for name in ("Ada", "Bob"):
        shown = text_of(parse(team[name].get("/decisions").text))
        assert f"{status} by Cy" in shown and "I looked it up" in shown


def test_the_objector_still_finds_it_once_it_is_written(engine, team):
    post(team["Cy"], "/approve", seen="1.3")
    set_state(engine, records(engine)[0], State.WRITTEN)
    [group] = team["Bob"].get("/decisions.json").json["groups"]
    assert [card["status"] for card in group["cards"]] == ["written"]


def test_an_objector_does_not_win_by_approving_another_direction(engine, team):
    assert post(team["Bob"], "/approve", seen="1.3", direction="west").status_code == 422
    assert records(engine)[0].state is State.DISPUTED
    post(team["Cy"], "/approve", seen="1.3", direction="west")
    assert (records(engine)[0].state, records(engine)[0].directions) == (State.APPROVED, ("west",))
