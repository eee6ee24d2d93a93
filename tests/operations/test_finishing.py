"""An editor finishes a region of 50 places with the keyboard, in Chromium, against the loopback servers."""

import json

import pytest
from playwright.sync_api import expect

from bot.domain.compass import Direction
from bot.domain.statement_json import entity_in
from bot.domain.wikidata_ids import Vocabulary
from bot.settings import Settings
from tests.regions import DATA_SET, REGION, build_region
from tests.review.chromium import chromium
from tests.review.visitors import Visitors


@pytest.fixture
def browser():
    with chromium() as launched:
        yield launched


def borders_on(wikidata, items):
    return {
        (item, entity_in(each["mainsnak"])): each for item in items for each in wikidata.entity(item)["claims"]["P47"]
    }


def directions_of(statement):
    return Vocabulary().points_of(map(entity_in, statement.get("qualifiers", {}).get("P654", ())))


def test_a_region_is_finished_in_under_80_keys_written_and_undone(editable, browser, borderbot, tmp_path, monkeypatch):
    monkeypatch.setenv("BORDERBOT_GATE__MIN_AGE_DAYS", "0")
    items, former = build_region(editable, boundaries := tmp_path / "region.geojson")
    before = borders_on(editable.wikidata, items)
    borderbot("run", "--within", REGION)
    borderbot(
        "run",
        "--within",
        REGION,
        "--task",
        "map",
        "--boundaries",
        boundaries,
        "--key",
        "code=P439",
        "--source",
        DATA_SET,
    )

    pressed = []
    with Visitors(browser, Settings()) as visitors:
        ada = visitors.visit(f"/coverage?region={REGION}")

        def press(*keys):
            pressed.extend(keys)
            ada.read().press(*keys).answered()

        expect(ada.page.locator(".progress path")).to_have_count(50)
        press("c")
        expect(ada.heading).to_contain_text("drawn at random")
        press("a")
        expect(ada.heading).to_contain_text("Coverage")
        press("w")
        expect(ada.page.locator(".place")).to_be_visible()
        corrected = None
        while ada.page.locator(".place").count() and len(pressed) < 80:
            neighbours = [row.get_attribute("data-place") for row in ada.page.locator("li[data-row]").all()]
            if former in neighbours:
                press(*"j" * (neighbours.index(former) + 1), "x")
            elif not corrected:
                row = next(
                    n
                    for n in range(len(neighbours))
                    if ada.page.locator("li[data-row]").nth(n).locator(".waiting").count()
                )
                corrected = ada.page.locator(".place figure .facts > *").first.inner_text(), neighbours[row]
                press(*"j" * (row + 1), "8")
            press("a")
        expect(ada.page.locator(".work")).to_contain_text("Nothing is left to decide")
    assert not visitors.errors
    assert len(pressed) < 80

    borderbot("apply", "--write", "--max-edits", 200)
    assert "100% done" in borderbot("coverage", "--within", REGION).stderr
    assert former in borderbot("coverage", "--within", REGION, "--gaps").stdout
    after = {pair: each for pair, each in borders_on(editable.wikidata, items).items() if former not in pair}
    assert all(
        [d.opposite for d in directions_of(each)] == [*directions_of(after[pair[::-1]])] != []
        for pair, each in after.items()
    )
    assert directions_of(after[corrected]) == (Direction.N,)
    cited = {frozenset(reference["snaks"]) for each in after.values() for reference in each.get("references", ())}
    assert {frozenset({"P887", "P248"}), frozenset({"P143", "P4656", "P813"})} <= cited

    batches = json.loads(borderbot("status", "--json").stdout)["batches"]
    assert len(batches) == 2
    for batch in batches:
        borderbot("undo", batch["id"], "--write", "--max-edits", 200)
    assert borders_on(editable.wikidata, items) == before
