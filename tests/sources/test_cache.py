"""What a later run downloads, and that it never sees an outdated value."""

import random
import time
from datetime import UTC, datetime

from bot.domain.places import Absence, Item
from bot.sources.live import cache
from tests.sources.world import claim, disc, entity, square


def entities_downloaded(live):
    return [id_ for r in live.wikidata.requests if r.params["props"] != "info" for id_ in r.params["ids"].split("|")]


def pages_downloaded(wiki):
    asked = [request["params"] for request in wiki.requests]
    return [title for params in asked if "content" in params.get("rvprop", "") for title in params["titles"].split("|")]


def test_only_changed_entities_are_downloaded_again(live, next_run):
    ids = ["Q1", "Q2", "Q3", "Q4", "Q5", "Q6"]
    live.add(*(entity(id_, f"Place {id_}") for id_ in ids[:4]))
    next_run().items(ids)
    live.add(entity("Q2", "Renamed"), entity("Q5", "New"))
    live.wikidata.add_redirect("Q3", "Q1")
    del live.wikidata.pages["Q4"]
    items = next_run().items(ids)
    assert [item.label("en") if isinstance(item, Item) else item.why for item in items.values()] == [
        *["Place Q1", "Renamed", Absence.MERGED],
        *[Absence.MISSING, "New", Absence.MISSING],
    ]
    assert entities_downloaded(live) == ["Q2", "Q3", "Q4", "Q5"]
    assert (next_run().items(ids), entities_downloaded(live)) == (items, [])


def test_an_entity_with_a_date_still_to_come_is_read_anew(live, next_run):
    soon = f"+{datetime.now(UTC).year + 1}-01-01T00:00:00Z"
    live.add(entity("Q1", P47=claim("Q2", P582=soon)), entity("Q2", P47=claim("Q1", P582="+1990-01-01T00:00:00Z")))
    next_run().items(["Q1", "Q2"])
    next_run().items(["Q1", "Q2"])
    assert entities_downloaded(live) == ["Q1"]


def test_only_changed_articles_and_shapes_are_downloaded_again(live, next_run):
    def read():
        source = next_run()
        articles = source.articles("enwiki", ["Arden", "Brill", "Old", "Nowhere"])
        shapes = source.shapes([Item(f"Q{n}", shape_page=f"Data:{n}.map") for n in (1, 2, 3)])
        return [getattr(article, "text", None) for article in articles.values()], dict(shapes)

    for number, title in enumerate(["Arden", "Brill"], 1):
        live.wikipedia.put(title, f"On {title}", f"Q{number}")
        live.commons.put_shape(f"Data:{number}.map", disc(2000))
    live.wikipedia.redirect("Old", "Brill")
    _, before = read()
    live.wikipedia.put("Brill", "Changed", "Q2")
    live.wikipedia.redirect("Old", "Arden")
    live.commons.put_shape("Data:2.map", square(5, 5))
    texts, shapes = read()
    assert texts == ["On Arden", "Changed", "On Arden", None]
    assert shapes["Q1"] == before["Q1"] == before["Q2"] != shapes["Q2"]
    assert (pages_downloaded(live.wikipedia), pages_downloaded(live.commons)) == (["Brill", "Old"], ["Data:2.map"])


def test_links_and_templates_have_no_revision_and_are_asked_again(live, next_run):
    def read():
        source = next_run()
        return [*source.linked_items("enwiki", ["Old"]).values(), *source.expansions("enwiki", ["{{X}}"]).values()]

    for number, title in enumerate(["Arden", "Brill"], 1):
        live.wikipedia.put(title, "text", f"Q{number}")
        live.wikipedia.redirect("Old", title)
        live.wikipedia.put("Template:X", title)
        assert read() == [f"Q{number}", title]


def test_work_is_remembered_from_run_to_run_while_its_inputs_stay(next_run):
    done = []

    def doubled(number):
        return next_run().remembered("name", number, list[int], lambda: done.append(number) or [number] * 2)

    assert [doubled(number) for number in (1, 1, 2, 2)] == [[1, 1], [1, 1], [2, 2], [2, 2]]
    assert done == [1, 2]


def test_other_ids_or_limits_are_not_answered_from_the_cache(live, next_run, monkeypatch):
    live.add(entity("Q1", P47="Q2", P48="Q3"))
    next_run().items(["Q1"])
    monkeypatch.setenv("BORDERBOT_IDS__SHARES_BORDER", "P48")
    assert next_run().items(["Q1"])["Q1"].borders[0].target == "Q3"
    monkeypatch.setenv("BORDERBOT_LIMITS__ENTITY", "10")
    assert next_run().items(["Q1"])["Q1"].why is Absence.REFUSED


def test_a_cache_that_is_in_use_or_damaged_costs_only_downloads(live, next_run, home):
    live.add(entity("Q1", "Arden"))
    expected = next_run().items(["Q1"])
    assert (next_run(beside_the_last=True).items(["Q1"]), entities_downloaded(live)) == (expected, ["Q1"])
    next_run()._cache._file.close()
    (home / "cache/wikis-1.db").write_bytes(b"damaged" * 1000)
    assert (next_run().items(["Q1"]), entities_downloaded(live)) == (expected, ["Q1"])
    assert (next_run().items(["Q1"]), entities_downloaded(live)) == (expected, [])


def test_what_no_run_has_used_for_a_month_is_dropped(live, next_run, monkeypatch):
    live.add(entity("Q1"), entity("Q2"))
    start, done = time.time(), []
    for share, ids in [(0, ["Q1", "Q2"]), (0.6, ["Q1"]), (1.2, ["Q1", "Q2"])]:
        monkeypatch.setattr(time, "time", lambda share=share: start + share * cache.KEPT_FOR)
        source = next_run()
        for id_ in source.items(ids):
            source.remembered(id_, (), int, lambda id_=id_: done.append(id_) or 0)
    assert (entities_downloaded(live), done) == (["Q2"], ["Q1", "Q2", "Q2"])


def test_a_damaged_byte_anywhere_in_the_cache_costs_only_downloads(live, next_run, home):
    def read():
        source = next_run()
        worked_out = source.remembered("name", 1, list[int], lambda: [1] * 50)
        return source.items(ids), dict(source.articles("enwiki", ["Arden"])), worked_out

    ids, path, rng = ["Q1", "Q2", "Q3"], home / "cache/wikis-1.db", random.Random(1)
    live.add(entity("Q1", "Arden", P47="Q2"), entity("Q2", "Brill"))
    live.wikipedia.put("Arden", "Arden borders Brill to the north.", "Q1")
    expected = read()
    next_run()._cache._file.close()
    whole = path.read_bytes()
    for position in rng.sample([at for at, byte in enumerate(whole) if byte], 100):
        next_run()._cache._file.close()
        path.write_bytes(whole[:position] + bytes([whole[position] ^ 0xFF]) + whole[position + 1 :])
        assert read() == expected, position
