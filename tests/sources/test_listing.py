from bot.sources.key_value_file import KeyValueFile
from bot.sources.live import linked_items
from bot.sources.live.linked_items import Backlinks
from bot.sources.live.listing_journal import Journal
from bot.util.stopping import Stop
from tests.servers.wikibase import faults


def linking(wiki, entity):
    return [*Backlinks(wiki, Journal(KeyValueFile(), "test", Stop(), resume=False)).to(entity)]


def test_a_real_mediawiki_pages_through_the_items_that_link_to_a_property(live, open_wiki, monkeypatch):
    monkeypatch.setattr(linked_items, "NAMES_PER_REQUEST", 2)
    for title in ["Q7", "User:Q8", "Q5", "Help page", "Q9"]:
        live.wikipedia.put(title, "[[Property:P47]]")
    live.wikipedia.put("Q6", "[[Property:P48]]")
    assert linking(open_wiki(live.wikipedia), "P47") == [["Q7", "Q5"], ["Q9"]]


def test_another_wikibase_may_keep_its_entities_in_other_namespaces(live, open_wiki):
    spaces = {
        "120": {"id": 120, "name": "Objekt", "defaultcontentmodel": "wikibase-item"},
        "122": {"id": 122, "name": "Eigenschaft", "defaultcontentmodel": "wikibase-property"},
    }
    reply = {"query": {"namespaces": spaces, "backlinks": [{"title": "Objekt:Q3"}]}}
    live.wikidata.inject(lambda answer: faults.Reply.of(reply), times=None)
    assert linking(open_wiki(), "P47") == linking(open_wiki(), "Q1") == [["Q3"]]
    asked = [request.params for request in live.wikidata.requests if "bltitle" in request.params]
    assert [(each["bltitle"], each["blnamespace"]) for each in asked] == [
        ("Eigenschaft:P47", "120"),
        ("Objekt:Q1", "120"),
    ]
