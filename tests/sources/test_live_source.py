import json

import pytest
from msgspec.structs import replace

from bot.domain.places import Absence, Article, Item, Unavailable
from bot.scope.options import Scope
from bot.settings import Settings
from bot.sources.snapshot import Snapshot
from bot.sources.snapshot_saving import RecordingSource
from bot.util.errors import Failure
from bot.util.stopping import Stop
from tests.servers.wikibase import faults
from tests.sources.world import disc, entity, square

IDS = [f"Q{number}" for number in range(1, 121)]


def test_entities_come_in_batches_and_only_once(live, open_source):
    live.add(*(entity(id_, f"Place {id_}") for id_ in IDS))
    source = open_source()
    assert [item.label("en") for item in source.items(IDS).values()] == [f"Place {id_}" for id_ in IDS]
    assert list(source.items(IDS[::-7])) == IDS[::-7]
    assert len(live.wikidata.requests) == 3


def test_what_the_size_cap_leaves_out_is_fetched_again(live, open_source):
    live.add(entity("Q500", "Huge", P47=IDS), *(entity(id_, id_, P47="Q1") for id_ in IDS))
    live.wikidata.size_cap = 5000
    items = open_source().items(["Q500", *IDS, "Q999"])
    assert all(isinstance(items[id_], Item) for id_ in IDS)
    assert items["Q500"] == Unavailable(Absence.REFUSED, "Q500: too large for the wiki's replies")
    assert items["Q999"].why is Absence.MISSING


def test_one_bad_entity_does_not_spoil_its_batch(live, open_source, monkeypatch):
    monkeypatch.setenv("BORDERBOT_LIMITS__ENTITY", "2000")
    live.add(entity("Q1", "Arden"), entity("Q2", P47=IDS))
    live.wikidata.add_redirect("Q3", "Q1")
    items = open_source().items(["Q1", "Q2", "Q3", "Q0", "Q1|Q2"])
    assert items.pop("Q1").label("en") == "Arden"
    assert [item.why for item in items.values()] == ["refused", "merged", "refused", "refused"]
    assert "Q2" in items["Q2"].detail


def test_an_entity_that_is_no_object_is_refused_alone(live, open_source):
    live.wikidata.inject(lambda answer: faults.Reply.of({"entities": {"Q1": [], "Q2": entity("Q2")}}))
    items = open_source().items(["Q1", "Q2"])
    assert (items["Q1"].why, items["Q2"]) == (Absence.REFUSED, Item("Q2"))


def test_an_empty_reply_is_not_a_deleted_item(live, open_source):
    live.wikidata.inject(lambda answer: faults.Reply.of({"success": 1, "entities": {}}), times=None)
    with pytest.raises(Failure, match="without the entities"):
        open_source().items(["Q1"])


def test_leads_and_articles_across_continuation(live, open_source):
    leads = {f"Place {number}": f"Lead {number}. " + "Words. " * 200 + "End." for number in range(8)}
    revisions = {title: live.wikipedia.put(title, f"{lead}\n== More ==\nBody", "Q1") for title, lead in leads.items()}
    live.wikipedia.cap_replies(5000)
    source = open_source()
    assert {title: replace(lead, timestamp=None) for title, lead in source.leads("enwiki", leads).items()} == {
        title: Article("enwiki", title, "Q1", revisions[title], lead) for title, lead in leads.items()
    }
    assert any("rvcontinue" in request["params"] for request in live.wikipedia.requests)
    assert all(article.text.endswith("Body") for article in source.articles("enwiki", leads).values())


def test_titles_lead_through_normalisation_and_redirects(live, open_source):
    live.wikipedia.put("Côte Brill", "text", "Q2")
    live.wikipedia.put("Nobody's", "text")
    live.wikipedia.redirect("Brill", "Côte Brill")
    live.wikipedia.redirect("Ping", "Pong")
    live.wikipedia.redirect("Pong", "Ping")
    good = ["Côte Brill", "côte_Brill", "Co\u0302te Brill", "brill", "Brill#Coast", ":Brill"]
    bad = ["Nobody's", "Nowhere", "Ping", "Brill|Ping", "a<b", "", "#Top", "Special:Random", "wikipedia:x", "x" * 300]
    source = open_source()
    assert source.linked_items("enwiki", good + bad) == dict.fromkeys(good, "Q2")
    leads = source.leads("enwiki", good + bad)
    assert {leads[title].title for title in good} == {"Côte Brill"}
    assert {leads[title] for title in bad[1:]} == {Unavailable(Absence.MISSING)}


def test_a_page_past_the_limit_is_refused_by_name(live, open_source, monkeypatch):
    monkeypatch.setenv("BORDERBOT_LIMITS__PAGE", "100")
    live.wikipedia.put("Long", "é" * 51)
    live.wikipedia.put("Short", "é" * 50)
    leads = open_source().leads("enwiki", ["Long", "Short"])
    assert leads["Long"] == Unavailable(Absence.REFUSED, "Long: 102 bytes, over the limit of 100")
    assert leads["Short"].text == "é" * 50


def test_shapes_from_commons(live, open_source, monkeypatch):
    monkeypatch.setenv("BORDERBOT_LIMITS__SHAPE", "2000")
    two = square(0, 0)
    two["features"] += [*square(5, 5)["features"], {"type": "Feature", "geometry": {"type": "Point"}}]
    pages = {
        "Q1": two,
        "Q2": {"type": "ExternalData", "service": "geoshape", "ids": "Q2"},
        "Q3": {"type": "Polygon", "coordinates": [["east", "west"]]},
        "Q4": {"type": "Polygon", "coordinates": [[[0, 0]] * 1000]},
    }
    for id_, page in pages.items():
        live.commons.put_shape(f"Data:{id_}.map", page)
    items = [Item(id_, shape_page=f"Data:{id_}.map") for id_ in [*pages, "Q5"]] + [Item("Q6")]
    shapes = dict(open_source().shapes(items))
    polygons = [feature["geometry"]["coordinates"] for feature in two["features"][:2]]
    assert json.loads(json.dumps(shapes.pop("Q1"))) == {"type": "MultiPolygon", "coordinates": polygons}
    assert {id_: shape.detail.split(": ")[0] for id_, shape in shapes.items()} == {
        "Q3": "Data:Q3.map",
        "Q4": "Data:Q4.map",
    }


def test_a_redirect_names_its_own_item_and_one_to_a_section_no_other(live, open_source):
    live.wikipedia.put("Dray", "text", "Q2")
    live.wikipedia.redirect("Fenn", "Dray#Villages", "Q3")
    live.wikipedia.redirect("Gault", "Dray", "Q4")
    live.wikipedia.redirect("Holt", "Dray#Villages")
    live.wikipedia.redirect("Drayland", "Dray")
    source, titles = open_source(), ["Dray", "fenn", "Gault", "Holt", "Drayland"]
    source.articles("enwiki", titles)
    assert source.linked_items("enwiki", titles) == {"Dray": "Q2", "fenn": "Q3", "Gault": "Q4", "Drayland": "Q2"}


def test_templates_are_expanded_in_one_request_and_unknown_ones_left_out(live, open_source):
    live.wikipedia.put("Template:DRA", "[[File:Flag.svg|20px]] [[Dray]]")
    live.wikipedia.put("Template:Twice", "{{{1}}} {{{1}}}")
    live.wikipedia.put("Template:Silent", "<noinclude>help</noinclude>")
    known = {"{{DRA}}": "[[File:Flag.svg|20px]] [[Dray]]", "{{twice|a & b}}": "a & b a & b", "{{silent}}": ""}
    source = open_source()
    assert source.expansions("enwiki", ["{{nowhere}}", *known, "{{PAGENAME}}", "{{twice|\u241e0\u241e}}"]) == known
    assert source.expansions("enwiki", ["{{nowhere}}", *known]) == known
    assert len(live.wikipedia.requests) == 1


def test_a_broken_template_spoils_no_other(live, open_source):
    live.wikipedia.put("Template:DRA", "[[Dray]]")
    found = open_source().expansions("enwiki", ["{{DRA|<!--}}", "{{DRA}}", "{{DRA|{{x}}", "{{DRA|1}}", "{{DRA|2}}}}"])
    assert (found["{{DRA}}"], found["{{DRA|1}}"]) == ("[[Dray]]", "[[Dray]]")
    assert "{{DRA|<!--}}" not in found


def test_a_snapshot_gives_what_the_live_source_gave(live, tmp_path):
    live.add(entity("Q1", "Arden", P3896="Data:Arden.map"))
    live.wikipedia.put("Arden", "text", "Q1")
    live.wikipedia.redirect("Fenn", "Arden#Villages", "Q3")
    live.wikipedia.redirect("Holt", "Arden#Villages")
    live.wikipedia.put("Template:DRA", "[[Dray]]")
    live.commons.put_shape("Data:Arden.map", disc(5000))

    def read(source):
        return [
            dict(source.shapes(source.items(["Q1"]).values())),
            dict(source.articles("enwiki", ["Arden"])),
            source.linked_items("enwiki", ["Arden", "Fenn", "Holt"]),
            source.expansions("enwiki", ["{{DRA}}", "{{nowhere}}"]),
        ]

    recording = RecordingSource(Settings(), Scope(), Stop())
    shapes, *_ = expected = read(recording)
    recording.save(tmp_path / "saved")
    snapshot = Snapshot(tmp_path / "saved", Settings())
    assert read(snapshot) == expected
    assert (snapshot.sites, recording.sites) == (("enwiki",), ("enwiki", "dewiki"))
    assert 20 < len(shapes["Q1"]["coordinates"][0][0]) < 100
