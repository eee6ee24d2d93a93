"""A month in the life of the bot, as processes, with real MediaWiki as the Wikipedia."""

import csv
import json

from msgspec.structs import replace

from bot.domain.statement_json import entity_in
from bot.domain.wikidata_ids import Vocabulary
from bot.settings import Settings
from bot.store.database import open_database
from tests.factories import proposal
from tests.servers.wikibase import Client
from tests.sources.world import entity
from tests.written import record_as_written

PLACES = {"Q1": "Arden", "Q2": "Corvia", "Q3": "Dunmark", "Q4": "Elmet"}
LATER_EDITS = 5000


def article(name, direction=""):
    return f"'''{name}''' is a country." + f" It borders [[Brill]] to the {direction}." * bool(direction)


def test_a_month(editable, borderbot, tmp_path):
    wikidata, wikipedia, person = editable.wikidata, editable.wikipedia, Client(editable.wikidata.api_url)
    editable.add(entity("Q9", "Brill", P625=(10.4, 51)))
    for id_, name in PLACES.items():
        editable.add(entity(id_, name, P625=(10, 50), P47="Q9"))
        wikipedia.put(name, article(name, "north" if name in ("Arden", "Dunmark") else ""), id_)

    def night(status=0):
        said = borderbot("run", *PLACES, "--write", status=status)
        points = (wikidata.entity(id_)["claims"]["P47"][0].get("qualifiers", {}).get("P654", ()) for id_ in PLACES)
        return said, [Vocabulary().point_of(entity_in(each[0])) if each else None for each in points]

    def watch(status):
        return json.loads(borderbot("watch", "--format", "json", status=status).stdout)

    # Day 1: Arden's direction is turned by one point, and Corvia is given one that is made up.
    turned = wikipedia.put("Arden", article("Arden", "northeast"), days_ago=0)
    made_up = wikipedia.put("Corvia", article("Corvia", "northeast"), days_ago=0)
    said, written = night()
    assert (written, "2 the passage is too new" in said.stdout) == ([None, None, "north", None], True)
    assert borderbot("export", "--format", "quickstatements").stdout == ""

    # Day 2: Arden is repaired, but nobody notices Corvia.
    wikipedia.let_days_pass(1)
    wikipedia.undo("Arden", turned)
    assert night()[1] == ["north", None, "north", None]

    # Day 11: that has stood for ten days.
    wikipedia.let_days_pass(9)
    assert night()[1] == ["north", "northeast", "north", None]
    assert watch(0)["edits"] == 3

    # Day 15: it is reverted in the article, found, and removed after a review.
    wikipedia.let_days_pass(4)
    wikipedia.undo("Corvia", made_up)
    [changed] = watch(1)["changed_sources"]
    assert (changed["page"], "was reverted" in changed["detail"]) == ("Corvia", True)
    [row] = csv.DictReader(borderbot("export", "--decision", "waiting").stdout.lstrip("\ufeff").splitlines())
    (sheet := tmp_path / "sheet.csv").write_text(f"key,decision,directions\n{row['key']},approve,\n")
    borderbot("import", sheet, "--as", "Rita")
    borderbot("apply", "--write")
    assert night()[1] == ["north", None, "north", None]
    assert "references" not in wikidata.entity("Q2")["claims"]["P47"][0]

    # Day 25: after 5,000 more edits, a person reverts the very first.
    others = [f"Q{90_000_000 + number}" for number in range(LATER_EDITS)]
    revision = wikidata.last_revid
    for id_ in others:
        wikidata.add_entity(entity(id_) | {"lastrevid": revision})
    cited = wikipedia.put("Others", "")
    quote = replace(proposal(names=("Others", "Brill")).quotes[0], revision=cited)
    later = (proposal(id_, "Q9", evidence=(quote,)) for id_ in others)
    record_as_written(engine := open_database(Settings()), wikidata.api_url, later, revision)
    engine.dispose()
    person.write("edit", title="Q3", undo=wikidata.page("Q3").latest.revid, summary="Not on my map")
    del wikidata.requests[:]
    digest = watch(1)
    assert [(each["page"], each["summary"]) for each in digest["reverts"]] == [("Q3", "Not on my map")]
    assert (digest["watched"] > LATER_EDITS, len(wikidata.requests) < LATER_EDITS / 25) == (True, True)

    # Day 30: a message stops the bot until the operator has acknowledged it.
    wikipedia.put("Elmet", article("Elmet", "north"), days_ago=0)
    wikipedia.let_days_pass(15)
    person.write("edit", title="User talk:Borderbot", text="Is this approved?", summary="A question")
    said, written = night(status=1)
    assert (written, "talk page" in said.stderr) == (["north", None, None, None], True)
    assert [each["summary"] for each in watch(1)["messages"]] == ["A question"]
    borderbot("acknowledge")
    assert night()[1] == ["north", None, None, "north"]
    assert watch(0)["needs_a_person"] == []
