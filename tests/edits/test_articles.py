"""The articles behind a proposal are read again before it is written. Each goes stale by itself."""

import json

import pytest
from msgspec.structs import replace

from bot.borders.proposal_from_evidence import weighed
from bot.borders.readers import read
from bot.domain.compass import Direction
from bot.domain.places import Article, Item
from bot.domain.statement_json import entity_in
from bot.settings import Settings
from tests.servers.wikibase import Wikibase

GERMAN = "Arden grenzt im Norden an Brill."


@pytest.fixture
def wikipedias(site, monkeypatch):
    with Wikibase() as german:
        addresses = {"enwiki": site.wikipedia.api_url, "dewiki": german.api_url}
        monkeypatch.setenv("BORDERBOT_WIKIS__WIKIPEDIAS", json.dumps(addresses))
        yield {"enwiki": site.wikipedia, "dewiki": german}


@pytest.fixture
def agreed(site, operator, wikipedias):
    def store(*, mapped=True, german=("north",)):
        (border,) = site.borders("north")
        english, bearing = border.evidence
        revision = wikipedias["dewiki"].add_page(english.title, GERMAN, border.subject.id)
        second = replace(
            english, site="dewiki", sentence=GERMAN, revision=revision, directions=tuple(map(Direction, german))
        )
        evidence = (english, second, bearing) if mapped else (english, second)
        return operator.store(weighed(replace(border, evidence=evidence), Settings().ids))[0]

    return store


def rewrite(wikipedia, border):
    wikipedia.add_page(border.quotes[0].title, "Arden.")


def cited(site, wikipedias, border):
    """The Wikipedias that a reference names, if it links to them too."""
    named = [
        (entity_in(snaks[site.ids["imported_from"]][0]), snaks[site.ids["import_url"]][0]["datavalue"]["value"])
        for snaks in (each["snaks"] for each in site.bot_references(border))
    ]
    items = site.ids["wikipedias"]
    return [
        name
        for name, wiki in wikipedias.items()
        for item, url in named
        if item == items[name] and f"{wiki.url}/" in url
    ]


@pytest.mark.parametrize(
    ("changed", "outcome", "reference"),
    [
        ("", "saved", ["enwiki"]),
        ("dewiki", "saved", ["enwiki"]),
        ("enwiki", "saved", ["dewiki"]),
        ("enwiki dewiki", "stale", []),
    ],
)
def test_the_reference_cites_an_article_that_still_says_so(
    site, operator, wikipedias, agreed, changed, outcome, reference
):
    border = agreed()
    for name in changed.split():
        rewrite(wikipedias[name], border)

    assert (operator.apply().outcomes, cited(site, wikipedias, border)) == ({outcome: 1}, reference)
    assert bool(wikipedias["dewiki"].requests) == ("enwiki" in changed)


@pytest.mark.parametrize(("changed", "outcome"), [("", "saved"), ("dewiki", "stale"), ("enwiki", "stale")])
def test_a_proposal_that_needed_both_articles_is_stale_without_either(operator, wikipedias, agreed, changed, outcome):
    border = agreed(mapped=False)
    for name in changed.split():
        rewrite(wikipedias[name], border)

    assert operator.apply(gate={"write": border.confidence}).outcomes == {outcome: 1}


def test_an_article_that_gives_other_directions_is_not_cited_in_place_of_the_one_followed(operator, wikipedias, agreed):
    border = agreed(german=("north", "northeast"))
    operator.review(border)
    rewrite(wikipedias["enwiki"], border)

    assert operator.apply().outcomes == {"stale": 1}


def quoting(border, site_id, wikitext, expansions=None):
    """The border, resting on what the readers find in this text."""
    quote, code = border.quotes[0], site_id[:2]
    article = Article(site_id, quote.title, border.subject.id, 1, wikitext, expansions=expansions or {})
    subject, neighbour = Item(border.subject.id, {code: "Arden"}), Item(border.target.id, {code: "Brill"})
    (claim,) = read(article, subject, [neighbour], {"Brill": neighbour.id}).claims
    return replace(border, evidence=(replace(quote, site=site_id, sentence=claim.sentence, spans=()),))


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize(
    "wikitext",
    [
        "{{Adjacent communities|Centre=Arden|North=[[Brill]]}}",
        "== Adjacent counties ==\n* [[Brill]] (North)",
        "== Adjacent counties ==\n; North\n* [[Brill]]",
        "== Adjacent counties ==\n{|\n! Direction !! County\n|-\n| North || [[Brill]]\n|}",
    ],
)
def test_a_box_a_list_or_a_table_must_still_give_the_same_side(site, operator, wikitext, turned):
    (border,) = operator.store(quoting(*site.borders("north"), "enwiki", wikitext))
    site.publish(border.quotes[0].title, border.subject.id, wikitext.replace("North", "South") if turned else wikitext)

    assert operator.apply().outcomes == {"stale" if turned else "saved": 1}


@pytest.mark.parametrize(("shown", "outcome"), [("[[Brill]]", "saved"), ("[[Corvia]]", "stale")])
def test_a_sentence_that_was_read_with_a_template_is_checked_with_it(
    site, operator, wikipedia, monkeypatch, shown, outcome
):
    monkeypatch.setenv("BORDERBOT_WIKIS__WIKIPEDIAS", json.dumps({"enwiki": wikipedia.api_url}))
    text = "Arden borders {{Its neighbour}} to the north."
    (border,) = operator.store(quoting(*site.borders("north"), "enwiki", text, {"{{Its neighbour}}": "[[Brill]]"}))
    wikipedia.put("Template:Its neighbour", shown)
    wikipedia.put(border.quotes[0].title, text, border.subject.id)

    assert operator.apply().outcomes == {outcome: 1}
