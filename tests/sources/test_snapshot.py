import codecs

import pytest

from bot.domain.entity_json import parse_item
from bot.domain.places import Absence
from bot.domain.wikidata_ids import Vocabulary
from bot.settings import Limits
from bot.sources.base import Wanted
from bot.sources.snapshot import Snapshot
from bot.util.errors import UsageError
from tests.snapshots import kelmar, save
from tests.sources.world import claim, entity


def contents(folder, settings):
    source = Snapshot(folder, settings)
    items = source.items([*source.subjects(Wanted.BORDERS_WITHOUT_DIRECTION), "Q2"])
    return items, source.leads("enwiki", ["Kelmar"]), source.shapes([items["Q1"]])


def test_files_as_windows_saves_them_read_the_same(tmp_path, settings):
    folder = kelmar(tmp_path / "saved")
    for path in folder.iterdir():
        path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert contents(folder, settings) == contents(kelmar(tmp_path / "clean"), settings)


@pytest.mark.parametrize(
    ("name", "added", "message"),
    [
        ("entities.jsonl", '{"id": "Q4", ', r"entities.jsonl, line 4: .*truncated"),
        ("entities.jsonl", "{}", r"entities.jsonl, line 4: an entity without an `id`"),
        ("pages.jsonl", '{"site": "enwiki", "title": "A", "text": ""}', r"pages.jsonl, line 2: .*`revid`"),
        ("pages.jsonl", '{"site": "enwiki", "title": "A", "revid": 1}', r"pages.jsonl, line 2: a page needs"),
        ("pages.jsonl", '{"site": "Enwiki ", "title": "A", "revid": 1, "text": ""}', r"pages.jsonl, line 2: .*site"),
        ("shapes.geojson", "}", r"shapes.geojson: not valid JSON"),
    ],
)
def test_a_broken_line_is_named(tmp_path, settings, name, added, message):
    with (kelmar(tmp_path / "s") / name).open("a") as file:
        file.write(added)
    with pytest.raises(UsageError, match=message):
        Snapshot(tmp_path / "s", settings)


def test_what_is_past_a_limit_is_refused_by_name_and_the_rest_is_read(tmp_path, settings):
    items, pages, shapes = contents(
        kelmar(tmp_path / "s"), settings.model_copy(update={"limits": Limits(page=9, shape=9)})
    )
    assert items["Q1"].borders
    assert "pages.jsonl, line 1" in pages["Kelmar"].detail
    assert shapes["Q1"].why is Absence.REFUSED
    source = Snapshot(tmp_path / "s", settings.model_copy(update={"limits": Limits(line=600)}))
    [refused] = source.subjects(Wanted.BORDERS_WITHOUT_DIRECTION)
    assert refused.endswith("entities.jsonl, line 1")
    assert source.items([refused])[refused].why is Absence.REFUSED
    assert source.items(["Q3"])["Q3"].point == (1, 0)


def test_a_malformed_entity_is_refused_alone(tmp_path, settings):
    source = Snapshot(save(tmp_path / "s", [{"id": "Q1", "claims": {"P47": [{}]}}, entity("Q2", P47="Q1")]), settings)
    items = source.items([*source.subjects(Wanted.BORDERS_WITHOUT_DIRECTION)])
    assert (items["Q1"].why, items["Q2"].id) == (Absence.REFUSED, "Q2")


def test_old_and_odd_entities():
    old = entity(
        "Q1",
        P47=[claim("Q2", P582="novalue"), claim("Q3", P582="somevalue")],
        P625=[(1, 2), claim((3, 4), "preferred")],
    )
    del old["claims"]["P47"][0]["mainsnak"]["datavalue"]["value"]["id"]
    item = parse_item(old | {"labels": [], "aliases": [], "sitelinks": []}, Vocabulary())
    assert [(border.target, border.ended) for border in item.borders] == [("Q2", False), ("Q3", True)]
    assert (item.point, item.label("en")) == ((3, 4), "Q1")


def test_an_entity_fetched_through_a_redirect_stands_for_itself_and_shows_the_merge(tmp_path, settings):
    fetched = entity("Q1", P47="Q2") | {"redirects": {"from": "Q7", "to": "Q1"}}
    items = Snapshot(save(tmp_path / "s", [fetched]), settings).items(["Q1", "Q7"])
    assert (items["Q1"].borders[0].target, items["Q7"]) == ("Q2", (Absence.MERGED, "Q1"))
