"""Adds a country's missing borders to a stand-in Wikibase, undoes them, and compares every item with what it was.

    python -m benchmarks.neighbours_written SNAPSHOT BOUNDARIES FIELD=PROPERTY

All that has no doubt but its single source is approved in a sheet, by one row of each pair.
"""

import copy
import csv
import json
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from benchmarks.neighbours import lines
from benchmarks.processes import BORDERBOT
from bot.borders.neighbours.reasons import ONE_SOURCE
from bot.domain.statement_json import entity_in, statements_of
from tests.servers.practice import practice_wikis
from tests.sources.world import entity

DATA_SET, ALL = "Q949000000", "--max-edits=1000000"


def approve(sheet: Path) -> set[tuple[str, str]]:
    """Gives the statements that should then be written."""
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["held_back"].startswith(ONE_SOURCE.kind)]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"decision": "approve"} for row in rows if row["subject"] < row["target"])
    return {(row["subject"], row["target"]) for row in rows}


def main(snapshot: str, boundaries: str, key: str) -> None:
    places = lines(Path(snapshot, "entities.jsonl"))
    with practice_wikis() as (environment, wiki):
        home = Path(environment["BORDERBOT_HOME"])
        environment["BORDERBOT_EDITING__PER_MINUTE"] = "600000"

        def borderbot(*arguments: object) -> str:
            start = time.perf_counter()
            command = [BORDERBOT, *map(str, arguments)]
            done = subprocess.run(command, env=environment, capture_output=True, text=True, cwd=home)
            print(f"{arguments[0]}: {time.perf_counter() - start:.0f} s", flush=True)
            return done.stdout if not done.returncode else sys.exit(done.stdout[-1000:] + done.stderr[-1000:])

        def state() -> dict[str, Any]:
            return {it["id"]: copy.deepcopy(wiki.entity(it["id"])) | {"lastrevid": 0, "modified": ""} for it in places}

        wiki.add_property(key.partition("=")[2], "string")
        for each in [entity(DATA_SET, "the boundaries"), *places]:
            wiki.add_entity(each)
        before = state()
        (home / "saved").mkdir()
        (home / "saved" / "entities.jsonl").write_text("".join(json.dumps(each) + "\n" for each in places))
        (home / "saved" / "pages.jsonl").touch()
        (home / "saved" / "snapshot.json").write_text(json.dumps({"wiki": wiki.api_url}))
        files = f"--boundaries={Path(boundaries).resolve()}", f"--key={key}", f"--source={DATA_SET}"
        print(borderbot("run", "--task=neighbours", "--snapshot=saved", *files).rpartition("\n\n")[2])
        borderbot("export", "-o", "sheet.csv")
        approved = approve(home / "sheet.csv")
        borderbot("import", "sheet.csv")
        [batch] = set(re.findall(r"[Bb]atch ([0-9a-f]{8,})", borderbot("apply", "--write", ALL)))

        after, added = state(), []
        for id_, item in after.items():
            old = statements_of(before[id_], "P47")
            added += [(id_, entity_in(each["mainsnak"])) for each in statements_of(item, "P47") if each not in old]
            item["claims"]["P47"] = [each for each in statements_of(item, "P47") if each in old]
            item["claims"] = {name: group for name, group in item["claims"].items() if group}
        is_same = sorted(approved) == sorted(added)
        print(f"Statements: {len(approved):,} approved, {len(added):,} added; the same: {is_same}")
        print(f"Items with any other change: {sum(after[id_] != before[id_] for id_ in before)}", flush=True)
        borderbot("undo", batch, "--write", ALL)
        print(f"Items that differ after the undo: {sum(item != before[id_] for id_, item in state().items())}")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 4 else sys.exit(__doc__)
