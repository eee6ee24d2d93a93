"""From reading to the wiki and back, as processes and with the real model."""

import json
import re

import pytest

from bot.domain.statement_json import snak

LEAD = "'''Arden''' is a country. It is bordered by [[Brill]] to the north and [[Corvia]] to the east."


@pytest.fixture
def borders(site):
    return site.borders("north", "east")


@pytest.fixture
def snapshot(site, borders, tmp_path):
    """The wiki's own entities. A wiki for tests has no sitelinks, so those and the map are added here."""
    places = {"Arden": (borders[0].subject, 10, 50), "Brill": (borders[0].target, 10, 53)}
    places["Corvia"] = (borders[1].target, 15, 50)
    entities, pages = [], []
    for name, (place, longitude, latitude) in places.items():
        entity, text = site.human.entity(place.id), LEAD if name == "Arden" else f"'''{name}''' is a country."
        point = snak(site.ids["coordinates"], "globecoordinate", {"longitude": longitude, "latitude": latitude})
        entity["claims"] = dict(entity["claims"]) | {point["property"]: [{"rank": "normal", "mainsnak": point}]}
        entities.append(entity | {"labels": {"en": {"value": name}}, "sitelinks": {"enwiki": {"title": name}}})
        page = {"site": "enwiki", "title": name, "wikibase_item": place.id, "wikitext": text}
        pages.append(page | {"revid": site.publish(name, place.id, text)})
    (folder := tmp_path / "snapshot").mkdir()
    files = {"entities.jsonl": entities, "pages.jsonl": pages, "snapshot.json": [{"wiki": site.front.api_url}]}
    for name, lines in files.items():
        (folder / name).write_text("".join(json.dumps(line) + "\n" for line in lines))
    return folder


def test_from_run_to_undo_the_statements_end_as_they_were(site, borders, snapshot, borderbot):
    before = [site.statement(each) for each in borders]

    done = borderbot("run", "--snapshot", snapshot, "--write", installed=True)

    assert [site.directions(each) for each in borders] == [["north"], ["east"]]
    borderbot("undo", re.search(r"Batch (\w+):", done.stdout)[1], "--write", installed=True)
    assert [site.statement(each) for each in borders] == before


def test_the_next_run_leaves_an_edit_alone_that_was_reverted_by_hand(site, borders, snapshot, borderbot):
    borderbot("run", "--snapshot", snapshot, "--write")
    site.remove_directions(borders[0])

    borderbot("run", "--snapshot", snapshot, "--write")

    assert ([site.directions(each) for each in borders], len(site.front.writes)) == ([[], ["east"]], 1)
    assert re.search(r"Reverts\n.*Arden, north: \w+ Brill", borderbot("status").stdout)
