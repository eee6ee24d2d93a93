"""An editor finishes a region, as processes against the loopback servers."""

import csv
import json
from collections import Counter

from bot.domain.statement_json import entity_in
from bot.domain.wikidata_ids import Vocabulary
from tests.sources.world import build_grid

QUERY = """PREFIX wd: <http://www.wikidata.org/entity/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
SELECT ?item WHERE { ?item wdt:P31 wd:Q6256 . FILTER(?item != wd:Q1003) }
"""


def test_from_a_query_through_the_sheet_to_the_wiki_and_back(editable, borderbot, tmp_path):
    """Four places in a row, from Q1000 in the west. Only the first has an article that gives a direction."""
    build_grid(editable, 4, 1, stating=lambda x, _: x == 0)
    (query := tmp_path / "region.rq").write_text(QUERY)
    sheet = tmp_path / "silent.csv"

    def coverage():
        places = [json.loads(line) for line in borderbot("coverage", "--format", "jsonl").stdout.splitlines()]
        assert sorted(place["subject"] for place in places) == ["Q1000", "Q1001", "Q1002"]
        return dict(
            +Counter(
                {
                    key: sum(place[key] for place in places)
                    for key in ("done", "ready", "waiting", "silent", "set_aside")
                }
            )
        )

    def on_the_wiki():
        """The direction of each border that has one, and whether it has a reference."""
        return {
            (item, entity_in(each["mainsnak"])): (Vocabulary().point_of(entity_in(value)), "references" in each)
            for item in ("Q1000", "Q1001", "Q1002", "Q1003")
            for each in editable.wikidata.entity(item)["claims"]["P47"]
            for value in each.get("qualifiers", {}).get("P654", ())
        }

    borderbot("run", "--sparql", query)
    assert coverage() == {"ready": 2, "silent": 3}

    borderbot("export", "--decision", "silent", "-o", sheet)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    (row,) = [row for row in rows if (row["subject"], row["target"]) == ("Q1002", "Q1003")]
    assert row["directions"] == "east"
    row |= {"decision": "approve"}
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([row.keys(), *(each.values() for each in rows)])
    borderbot("import", sheet, "--as", "Rita")
    assert (len(rows), coverage()) == (3, {"ready": 3, "silent": 2})

    borderbot("apply", "--decision", "approved", "--write")
    assert on_the_wiki() == {("Q1002", "Q1003"): ("east", True)}
    assert coverage() == {"done": 1, "ready": 2, "silent": 2}

    borderbot("undo", "Q1002", "--write")
    assert (on_the_wiki(), coverage()) == ({}, {"ready": 2, "silent": 2, "set_aside": 1})

    borderbot("reopen", "Q1002")
    assert coverage() == {"ready": 3, "silent": 2}

    borderbot("apply", "--write")
    assert on_the_wiki() == {
        ("Q1000", "Q1001"): ("east", True),
        ("Q1001", "Q1000"): ("west", True),
        ("Q1002", "Q1003"): ("east", True),
    }
    assert coverage() == {"done": 3, "silent": 2}
