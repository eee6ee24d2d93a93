"""From `audit --propose` through review to the wiki and back, as processes."""

import json
import re

from bot.domain.statement_json import entity_in, snak
from bot.domain.wikidata_ids import Vocabulary
from tests.servers.wikibase import Client
from tests.sources.world import claim, entity

IDS = Vocabulary()
CITY = "Q6346"
COUNTIES = {  # where each lies, the direction that Wikidata gave it, and the true one
    "Q431826": ("Shelby County", (-85.79, 39.52), "northwest", "southeast"),
    "Q506489": ("Hendricks County", (-86.51, 39.77), "east", "west"),
    "Q506151": ("Hamilton County", (-86.05, 40.07), "south", "north"),
    "Q506563": ("Johnson County", (-86.1, 39.49), "north", "south"),
    "Q506172": ("Hancock County", (-85.77, 39.82), "west", "east"),
    "Q499547": ("Boone County", (-86.47, 40.05), "southeast", "northwest"),
    "Q512259": ("Morgan County", (-86.45, 39.48), "northeast", "southwest"),
}
SHELBY, HENDRICKS, HAMILTON, JOHNSON, HANCOCK, BOONE, MORGAN = COUNTIES


def test_indianapolis_is_corrected_card_by_card_and_undone_around_another_editor(editable, borderbot, tmp_path):
    borders = [claim(id_, P654=IDS.points[wrong]) for id_, (_, _, wrong, _) in COUNTIES.items()]
    editable.add(entity(CITY, "Indianapolis", P625=(-86.14, 39.78), P47=borders))
    editable.add(*(entity(id_, name, P625=point) for id_, (name, point, _, _) in COUNTIES.items()))
    editable.wikidata.add_property("P9", "string")
    person = Client(editable.wikidata.api_url)

    def statements():
        return {entity_in(each["mainsnak"]): each for each in person.entity(CITY)["claims"]["P47"]}

    def directions():
        values = {id_: each["qualifiers"]["P654"] for id_, each in statements().items()}
        return {id_: " ".join(IDS.point_of(entity_in(each)) for each in snaks) for id_, snaks in values.items()}

    def qualify(county, property_id, value, **options):
        value = json.dumps(value)
        person.write(
            "wbsetqualifier",
            claim=statements()[county]["id"],
            property=property_id,
            snaktype="value",
            value=value,
            **options,
        )

    person.write(
        "wbsetreference", statement=statements()[MORGAN]["id"], snaks={"P9": [snak("P9", "string", "an atlas")]}
    )
    wrong, right = directions(), {id_: each[3] for id_, each in COUNTIES.items()}

    audited = borderbot("audit", CITY, "--propose", "-o", tmp_path / "audit.wiki").stdout

    assert re.findall(r"correction: +(.*)", audited) == [
        *[*right.values()][:6],
        "none, because the statement has a reference",
    ]
    table = (tmp_path / "audit.wiki").read_text()
    assert (
        table.count("|-"),
        f"EntityPage%2F{SHELBY} <nowiki>Shelby County</nowiki>] || northwest || southeast" in table,
    ) == (7, True)
    lenient = {"GATE__WRITE": "0", "PART_OF__ALWAYS_REVIEW": "false", "EDITING__BOT_FLAG": "true"}
    assert (
        "Nothing to write"
        in borderbot("apply", "--write", env={f"BORDERBOT_{k}": v for k, v in lenient.items()}).stdout
    )

    cards = borderbot("review", "--terminal", "--as", "Rita", input="a\na\na\na\nr\ns\nq").stdout
    applied = borderbot("apply", "--write").stdout

    assert "The statement now says northwest" in cards
    assert directions() == wrong | {id_: right[id_] for id_ in (SHELBY, HENDRICKS, HAMILTON, JOHNSON)}
    summary = person.history(CITY)[0]["comment"]
    assert (f"[[{SHELBY}]] southeast in place of northwest" in summary, "reviewed by Rita" in summary) == (True, True)

    qualify(SHELBY, "P9", "their note")
    theirs = {"entity-type": "item", "id": IDS.points["northeast"]}
    qualify(HAMILTON, "P654", theirs, snakhash=statements()[HAMILTON]["qualifiers"]["P654"][0]["hash"])
    borderbot("undo", re.search(r"Batch (\w+):", applied)[1], "--write")

    assert directions() == wrong | {HAMILTON: "northeast"}
    assert statements()[SHELBY]["qualifiers"]["P9"][0]["datavalue"]["value"] == "their note"
    assert "waiting for `borderbot review`: 1." in borderbot("audit", CITY, "--propose").stdout
