"""A practice Wikidata and Wikipedia on this machine, filled from the demo: python -m tests.servers.practice

It opens a shell in which borderbot reads and edits only these wikis, and keeps its state in a temporary home.
"""

import json
import os
import subprocess
import sys
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.cli.commands.run import DEMO
from bot.doctor.id_checks import DATATYPES
from bot.domain.wikidata_ids import LANGUAGES, Vocabulary
from tests.servers.sparql import QueryService
from tests.servers.wikibase import BOT, PASSWORD, Wikibase
from tests.snapshots import read_lines
from tests.sources.world import COUNTRY, entity

EUROPE = "Q46"


@contextmanager
def practice_wikis():
    """Gives the environment, and the Wikibase."""
    with ExitStack() as stack:
        wikidata, commons, *wikis = (stack.enter_context(Wikibase()) for _ in range(2 + len(LANGUAGES)))
        wikipedias = {f"{code}wiki": wiki for code, wiki in zip(LANGUAGES, wikis, strict=True)}
        stack.callback((service := QueryService()).stop)
        _add_vocabulary(wikidata)
        for place in (places := [*_places(commons)]):
            wikidata.add_entity(place)
        service.load(places)
        for page in read_lines(DEMO / "borders" / "pages.jsonl"):
            wikipedias[page["site"]].add_page(page["title"], page["wikitext"], page["wikibase_item"])
        home = Path(stack.enter_context(TemporaryDirectory(prefix="borderbot-practice-")))
        settings = {
            "HOME": str(home),
            "USERNAME": BOT,
            "PASSWORD": PASSWORD,
            "EDITING__PER_MINUTE": "600",
            "WIKIS__CONTACT": "practice@example.org",
            "WIKIS__WIKIBASE": wikidata.api_url,
            "WIKIS__WIKIPEDIAS": json.dumps({site: wiki.api_url for site, wiki in wikipedias.items()}),
            "WIKIS__COMMONS": commons.api_url,
            "WIKIS__SPARQL": service.url,
        }
        (home / "config.yaml").touch()
        # None of the user's own settings, logins or databases may take part.
        own = ("BORDERBOT_", "PYWIKIBOT_", "TOOL_")
        kept = {k: v for k, v in os.environ.items() if not k.upper().startswith(own) or k.startswith("BORDERBOT_MODEL")}
        path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        yield kept | path | {f"BORDERBOT_{name}": value for name, value in settings.items()}, wikidata


def _add_vocabulary(wikidata):
    ids = Vocabulary()
    for name, id_ in ids:
        if str(id_).startswith("P"):
            wikidata.add_property(id_, DATATYPES.get(name, ["wikibase-item"])[0])
    others = {"inferred from coordinate location": ids.from_coordinates}
    others |= {"west-northwest": "Q900", "country": COUNTRY, "Europe": EUROPE}
    for name, item in (ids.points | ids.wikipedias | others).items():
        wikidata.add_entity(entity(item, str(name)))


def _places(commons):
    """The demo's countries, with what a real wiki has besides: a class, a continent, shapes and statement ids."""
    features = json.loads((DEMO / "borders" / "shapes.geojson").read_text("utf-8"))["features"]
    for feature in features:
        commons.add_page(f"Data:{feature['id']}.map", json.dumps({"data": feature}))
    for place in read_lines(DEMO / "borders" / "entities.jsonl"):
        shape = {"P3896": f"Data:{place['id']}.map"} if any(each["id"] == place["id"] for each in features) else {}
        place["claims"] = entity(place["id"], P31=COUNTRY, P30=EUROPE, **shape)["claims"] | place.get("claims", {})
        for statement in (each for group in place["claims"].values() for each in group):
            statement["id"] = f"{place['id']}${uuid.uuid5(uuid.NAMESPACE_URL, statement['id'])}"
        yield place


if __name__ == "__main__":
    with practice_wikis() as (environment, _):
        print("In this shell, borderbot uses the practice wikis. `exit` ends it and deletes them.", flush=True)
        # Without the user's start-up files, which might set the real wikis again.
        shell = ["bash", "--norc", "--noprofile"]
        subprocess.run(shell, env=environment | {"PS1": "practice$ "}, cwd=environment["BORDERBOT_HOME"])
