"""A card's links, followed on the loopback wikis."""

import json

import requests

from bot.domain.evidence import Quote, Stance
from bot.review.web.app import create_app
from bot.review.wiki_links import diff_url, editgroups_url
from bot.settings import Settings
from bot.settings.wikis import WIKIDATA
from tests.factories import proposal, store
from tests.review.samples import JSON, parse, text_of


def card(path="/proposals/1"):
    return parse(create_app(Settings(), public=False).test_client().get(path).text)


def follow(url):
    reply = requests.get(url, timeout=60)
    reply.raise_for_status()
    return parse(reply.text)


def test_a_source_opens_the_revision_that_was_read_and_a_diff_its_change(engine, wikipedia, monkeypatch):
    monkeypatch.setenv("BORDERBOT_WIKIS__WIKIPEDIAS", json.dumps({"frwiki": wikipedia.api_url}))
    title = "Île d’Arden & Co? (100%)"
    read = wikipedia.put(title, "Brill est au nord.")
    later = wikipedia.put(title, "Brill est au sud.")
    store(engine, [proposal(evidence=(Quote("frwiki", title, read, "Brill est au nord.", stance=Stance.SOURCE),))])

    article = requests.get(card().find(".//cite/a").get("href"), timeout=60).text
    assert ("Brill est au nord." in article, "Brill est au sud." in article) == (True, False)
    diff = follow(diff_url(wikipedia.api_url, later))
    assert [text_of(diff.find(f".//{change}")) for change in ("del", "ins")] == ["nord", "sud"]


def test_a_written_card_links_its_items_its_diff_and_its_batch(site, operator):
    border, _ = operator.store(*site.borders("north", "east"))
    batch = operator.apply().batch
    page = card()
    diff, own_batch = (link.get("href") for link in page.iterfind(".//p[@class='note attempt']/a"))
    change = follow(diff)
    assert border.subject.id in text_of(change.find(".//h1"))
    assert batch in text_of(change)
    assert Settings().ids.points["north"] in "".join(map(text_of, change.iter("ins")))
    assert len(create_app(Settings(), public=False).test_client().get(own_batch, headers=JSON).json["cards"]) == 2
    assert batch in own_batch

    for link, place in zip(page.iterfind(".//figcaption//a"), (border.subject, border.target), strict=True):
        assert place.id in text_of(follow(link.get("href")).find(".//h1"))
    assert editgroups_url(WIKIDATA, batch) == f"https://editgroups.toolforge.org/b/CB/{batch}/"


def test_an_unsaved_card_says_why(site, operator):
    [border] = operator.store(*site.borders("north"))
    site.administer("protect", border.subject.id, protections="edit=sysop")
    operator.apply()
    assert text_of(card().find(".//p[@class='note attempt']")).startswith("Not saved: protected")
