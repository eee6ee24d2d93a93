"""What an unreviewed edit rests on must have stood: the neighbour's statement, and a template in the passage."""

import json

import pytest

from bot.domain.compass import Direction
from bot.domain.evidence import Line, Stance, StatementBack
from tests.servers.wikibase.state import now

BACK = StatementBack("", (Direction.NE,), stance=Stance.SOURCE)


@pytest.fixture
def grow_old(site, mapped_pair, new_pair, monkeypatch):
    """Dates an item's revisions back to before the cutoff."""
    site.needs_the_stand_in()
    monkeypatch.setenv("BORDERBOT_GATE__MIN_AGE_DAYS", "7")

    def date_back(place):
        for revision in site.wiki.stand_in.page(place.id).revisions:
            revision.timestamp = now(days_ago=8)

    return date_back


@pytest.fixture
def following(operator, mapped_pair, grow_old):
    """A proposal that follows the neighbour's statement, and that statement's own. It has no direction yet."""
    ours, theirs = mapped_pair(BACK, BACK)
    operator.store(ours)
    grow_old(ours.target)
    return ours, theirs


def test_a_new_direction_is_followed_only_once_it_has_stood(site, operator, following, grow_old):
    ours, theirs = following
    site.add_direction(theirs, "southwest")
    assert operator.apply().outcomes == {"too new": 1}

    grow_old(ours.target)
    site.set_label(theirs)
    assert (operator.apply().outcomes, site.directions(ours)) == ({"saved": 1}, ["northeast"])


def test_an_item_that_has_not_changed_since_the_cutoff_costs_no_download(site, operator, following, grow_old):
    site.add_direction(following[1], "southwest")
    grow_old(following[0].target)
    assert operator.apply().outcomes == {"saved": 1}
    assert not [each for each in site.front.requests if "rvstart" in each.params]


@pytest.mark.parametrize("tags", [["mw-reverted"], []])
def test_a_direction_that_was_reverted_and_is_back_has_not_stood(site, operator, following, grow_old, tags):
    ours, theirs = following
    site.add_direction(theirs, "southwest")
    grow_old(ours.target)
    site.wiki.stand_in.page(ours.target.id).latest.tags.extend(tags)
    site.remove_directions(theirs)
    site.add_direction(theirs, "southwest")
    assert operator.apply().outcomes == {"too new": 1}


def test_an_approval_need_not_wait(site, operator, following):
    site.add_direction(following[1], "southwest")
    operator.review(following[0])
    assert operator.apply().outcomes == {"saved": 1}


def test_the_bots_own_direction_is_followed_at_once(operator, mapped_pair, grow_old):
    ours, theirs = mapped_pair(BACK, Line.at(225, "shapes"))
    for proposal in (theirs, ours):
        operator.store(proposal)
        assert operator.apply().outcomes == {"saved": 1}


def test_a_new_border_is_mirrored_only_once_it_has_stood(operator, alone, grow_old):
    assert operator.apply().outcomes == {"too new": 1}
    grow_old(alone.target)
    assert operator.apply().outcomes == {"saved": 1}


@pytest.mark.parametrize(("young", "outcome"), [("Side", "too new"), ("Way", "too new"), ("Motto", "saved")])
def test_a_template_that_supplies_the_passage_must_have_stood(operator, border, wikipedia, monkeypatch, young, outcome):
    monkeypatch.setenv("BORDERBOT_WIKIS__WIKIPEDIAS", json.dumps({"enwiki": wikipedia.api_url}))
    for name, text in {"Way": "north", "Side": "#REDIRECT [[Template:Way]]", "Motto": "Onward"}.items():
        wikipedia.put(f"Template:{name}", text, days_ago=1 if name == young else 30)
    [quote] = border.quotes
    text = quote.sentence.replace("north", "{{side}}") + " Its motto is {{Motto|short}}."
    wikipedia.put(quote.title, text, border.subject.id)
    assert operator.apply().outcomes == {outcome: 1}
