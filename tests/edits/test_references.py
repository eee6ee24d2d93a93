"""What `apply` cites, and that it cites only what has stood."""

import json

import pytest
from msgspec.structs import replace

from bot.domain.compass import Direction
from bot.domain.statement_json import entity_in


@pytest.fixture
def article(site, wikipedia, monkeypatch):
    """Saves revisions of a border's article on real MediaWiki: with its sentence, or without."""
    monkeypatch.setenv("BORDERBOT_WIKIS__WIKIPEDIAS", json.dumps({"enwiki": wikipedia.api_url}))

    def save(border, days_ago, stated=True):
        text = f"{border.quotes[0].sentence if stated else ''} It had {days_ago} people."
        return wikipedia.put(border.quotes[0].title, text, border.subject.id, days_ago)

    return save


@pytest.mark.parametrize(("days_ago", "outcome"), [(8, "saved"), (6, "too new")])
def test_apply_checks_the_age_itself(operator, border, article, days_ago, outcome):
    article(border, 90, stated=False)
    article(border, days_ago)
    article(border, 0)

    assert operator.apply().outcomes == {outcome: 1}


def test_what_is_too_new_is_written_once_it_has_stood(operator, border, article, wikipedia):
    article(border, 0)
    assert operator.apply().outcomes == {"too new": 1}

    wikipedia.let_days_pass(8)
    assert operator.apply().outcomes == {"saved": 1}


def test_a_person_may_approve_a_new_passage(operator, border, article):
    article(border, 0)
    operator.review(border)

    assert operator.apply().outcomes == {"saved": 1}


def test_a_revert_counts_before_the_wiki_has_tagged_it(operator, border, article, wikipedia):
    article(border, 90, stated=False)
    wikipedia.undo(border.quotes[0].title, article(border, 8), days_ago=6, tagged=False)
    article(border, 0)

    assert operator.apply().outcomes == {"too new": 1}


@pytest.mark.parametrize("side", ["subject", "neighbour"])
def test_a_direction_that_was_turned_round_names_the_neighbour_as_inferred_from(site, operator, side):
    (border,) = site.borders("north")
    quote, bearing = border.evidence
    site.publish(quote.title, (border.subject if side == "subject" else border.target).id, quote.sentence)
    operator.store(replace(border, evidence=(replace(quote, side=side), bearing)))
    operator.apply()

    (reference,) = site.bot_references(border)
    inferred = [entity_in(each) for each in reference["snaks"].get(site.ids["inferred_from"], [])]
    assert inferred == [border.target.id] * (side == "neighbour")


@pytest.mark.parametrize(("chosen", "references"), [([Direction.N], 1), ([Direction.N, Direction.NW], 0)])
def test_a_reviewer_who_only_drops_a_direction_keeps_the_reference(site, operator, chosen, references):
    (border,) = operator.store(*site.borders("north northeast"))
    operator.review(border, correction=",".join(chosen))
    operator.apply()

    assert (site.directions(border), len(site.bot_references(border))) == (chosen, references)
