"""`borderbot run` and `borderbot snapshot` as processes, from the query to the log."""

import gzip
import json
from pathlib import Path

import pytest

from tests.servers.together import CONTACT
from tests.servers.wikibase import Client, faults
from tests.snapshots import read_lines
from tests.sources.world import COUNTRY, build_grid, claim, entity, name_of, square

ENDED = "+1990-01-01T00:00:00Z"
ARDEN = """{{Infobox country|name=Arden}}
'''Arden''' is a country. It borders [[Brillia|the Brill lands]] to the north, [[Corvia]] to the east and [[Dunmark]] \
to the southwest.

== Geography ==
Arden borders [[Elmet]] to the west."""


@pytest.fixture
def world(live):
    """Arden, with a border for every reason to skip one."""
    borders = [
        *["Q2", claim("Q3", P582=ENDED), "Q3", "Q4", "Q5"],
        *[claim("Q6", P654="Q659"), claim("Q7", "deprecated"), "novalue", "somevalue", "Q1", "Q8", "Q9"],
    ]
    live.add(
        entity("Q1", "Arden", P31=COUNTRY, P625=(10, 50), P3896="Data:Arden.map", P47=borders),
        entity("Q2", "Brill", P625=(10, 51), P3896="Data:Brill.map"),
        entity("Q3", "Corvia", P625=(11, 50)),
        entity("Q4", "Dunmark", P625=(11, 51)),
        entity("Q5", "Elmet", P625=(9, 50)),
        entity("Q6", "Fenn"),
        entity("Q7", "Gault"),
        entity("Q10", P31=COUNTRY, P47="Q6"),
        entity("Q11", "Little Arden", P31=COUNTRY, P625=(10, 50), P47="Q2"),
    )
    live.wikidata.add_redirect("Q8", "Q2")
    live.query_service.load([entity("Q12", P31=COUNTRY, P47="Q1")])  # deleted since
    live.wikipedia.put("Arden", ARDEN, "Q1")
    live.wikipedia.put("Brill", "'''Brill''' is a land.", "Q2")
    live.wikipedia.redirect("Brillia", "Brill")
    live.wikipedia.redirect("Little Arden", "Arden", "Q11")
    live.commons.put_shape("Data:Arden.map", square(10, 50))
    live.commons.put_shape("Data:Brill.map", square(10, 51))
    return live


@pytest.fixture
def run(borderbot, tmp_path):
    def run(*arguments, **options):
        borderbot("run", *arguments, "--log", tmp_path / "log.jsonl", **options)
        return read_lines(tmp_path / "log.jsonl")

    return run


def outcome(line):
    return line["subject"], line["neighbour"], line["decision"], *(line["directions"] or [line["reason"].split(":")[0]])


def test_a_dry_run_from_query_to_log_and_again_from_its_snapshot(world, run, borderbot, tmp_path):
    world.query_service.fail("cut")
    world.wikidata.query_service_lag = 31_650
    world.wikidata.inject(faults.http_error(429))
    world.wikidata.inject(faults.cut_reply, when=lambda request: "Q2" in request.params["ids"])
    world.wikidata.size_cap = len(json.dumps(world.wikidata.entity("Q1"))) + 300
    log = run()
    assert list(map(outcome, log)) == [
        ("Q1", "Q2", "write", "north"),
        ("Q1", "Q3", "skip", "ended"),
        ("Q1", "Q3", "write", "east"),
        ("Q1", "Q4", "review", "southwest"),
        ("Q1", "Q5", "write", "west"),
        ("Q1", "Q6", "skip", "has a direction already"),
        ("Q1", "Q7", "skip", "deprecated"),
        ("Q1", None, "skip", "no value or unknown value"),
        ("Q1", None, "skip", "no value or unknown value"),
        ("Q1", "Q1", "skip", "borders itself"),
        ("Q1", "Q8", "skip", "the neighbour was merged or deleted"),
        ("Q1", "Q9", "skip", "the neighbour was merged or deleted"),
        ("Q10", "Q6", "skip", "no article"),
        ("Q11", "Q2", "skip", "the article belongs to another item"),
        ("Q12", None, "skip", "the item was merged or deleted"),
    ]
    assert [piece["basis"] for piece in log[0]["evidence"] if piece["kind"] == "geometry"] == ["shapes"]
    assert {request.action for request in world.wikidata.requests} == {"wbgetentities"}
    assert {each["params"]["action"] for each in world.wikipedia.requests + world.commons.requests} == {"query"}
    assert list(Path().iterdir()) == []

    assert "Saved 4 places" in borderbot("snapshot", tmp_path / "saved").stdout
    requests = len(world.user_agents())
    assert run("--snapshot", tmp_path / "saved", env={"BORDERBOT_HOME": str(tmp_path / "other")}) == log
    assert len(world.user_agents()) == requests


def test_the_part_of_task_live_and_from_its_snapshot(live, run, borderbot, tmp_path):
    live.add(
        entity("Q1", "Landkreis Aue", "dewiki", P31="Q106658", P17="Q183"),
        entity("Q2", "Bruch", "dewiki", P31="Q262166", P17="Q183", P131="Q1"),
        entity("Q3", "Corde", "dewiki", P31="Q253019", P17="Q183", P131="Q1"),
    )
    live.wikipedia.put("Bruch", "Bruch ist eine Gemeinde.", "Q2")
    live.wikipedia.put("Corde", "'''Corde''' ist ein Ortsteil der Gemeinde [[Bruch]].", "Q3")
    log = run("--task", "part-of")
    assert [(line["subject"], line["neighbour"], line["decision"]) for line in log] == [("Q3", "Q2", "review")]
    borderbot("snapshot", "saved", "--task", "part-of")
    assert run("--task", "part-of", "--snapshot", "saved", env={"BORDERBOT_HOME": str(tmp_path / "other")}) == log


def test_a_redirecting_sitelink_gives_no_direction(world, run):
    assert list(map(outcome, run("Q11"))) == [("Q11", "Q2", "skip", "the article belongs to another item")]


def test_a_run_fails_when_the_query_does(world, borderbot):
    world.query_service.fail("cut", times=100)
    done = borderbot("run", status=1)
    assert "cannot answer" in done.stderr
    assert done.stdout == ""


def test_every_request_names_the_operator(world, borderbot, tmp_path):
    refused = borderbot("run", status=2, env={"BORDERBOT_WIKIS__CONTACT": ""})
    assert "BORDERBOT_WIKIS__CONTACT" in refused.stderr
    assert world.user_agents() == []
    borderbot("snapshot", tmp_path / "saved")
    assert all(server.requests for server in vars(world).values())
    assert all(agent.startswith("borderbot/") and f"({CONTACT})" in agent for agent in world.user_agents())


def test_a_snapshot_keeps_entities_untouched_and_records_its_wiki(world, borderbot):
    described = entity("Q20", "Zed", P47="Q6", P1082="many") | {"descriptions": {"fr": {"value": "pays"}}}
    world.add(described)
    borderbot("snapshot", "saved", "Q20")
    saved = json.loads(Path("saved/entities.jsonl").read_text().splitlines()[0])
    assert saved == Client(world.wikidata.api_url).entity("Q20")
    assert "descriptions" in saved and "P1082" in saved["claims"]
    assert json.loads(Path("saved/snapshot.json").read_text())["wiki"] == world.wikidata.api_url


def test_a_snapshot_is_whole_or_absent_and_replaces_nothing(world, borderbot):
    Path("notes").mkdir()
    Path("notes/pages.jsonl").write_text("mine")
    assert "never replaces" in borderbot("snapshot", "notes", status=2).stderr
    assert Path("notes/pages.jsonl").read_text() == "mine"
    world.wikidata.inject(faults.http_error(503), times=None, when=lambda request: "Q2" in request.params["ids"])
    borderbot("snapshot", "saved", status=1)
    assert not Path("saved").exists()


def test_a_dump_a_list_and_a_limit_choose_the_places(live, run):
    build_grid(live, 3, 1, stating=lambda x, y: False)
    Path("items.txt").write_text(f"q1002\n{name_of(0, 0)}\n")
    Path("dump.json.gz").write_bytes(gzip.compress(json.dumps(live.wikidata.entity("Q1001")).encode()))
    for scope, expected in [
        (["--items", "items.txt"], ["Q1002", "Q1000"]),
        (["--dump", "dump.json.gz"], ["Q1001", "Q1001"]),
        (["--all", "--limit", "1"], ["Q1000"]),
    ]:
        assert [line["subject"] for line in run(*scope)] == expected


def test_each_entity_and_article_is_downloaded_once_and_by_a_second_run_not_at_all(live, run):
    """More places than a run gathers first, so that some are met again as neighbours."""

    def downloaded():
        entities = [r.params["ids"] for r in live.wikidata.requests if "claims" in r.params.get("props", "")]
        articles = [
            r["params"]["titles"] for r in live.wikipedia.requests if "content" in r["params"].get("rvprop", "")
        ]
        return [name for names in entities + articles for name in names.split("|")]

    stated = build_grid(live, 25, 10, stating=lambda x, y: x == y == 5)
    log = run()
    written = {
        (line["subject"], line["neighbour"]): line["directions"][0] for line in log if line["decision"] == "write"
    }
    assert written.items() >= stated.items()
    assert len(downloaded()) == len(set(downloaded())) == 2 * 250
    assert len(live.user_agents()) <= 3 * 250 / 50
    assert (run(), len(downloaded())) == (log, 2 * 250)
