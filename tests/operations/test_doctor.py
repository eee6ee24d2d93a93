from pathlib import Path

import pytest

from bot.doctor.checks import Doctor
from bot.settings import Settings
from bot.settings.loading import load_settings
from bot.settings.wikis import Wikis
from bot.store.database import open_database
from tests.servers.process import free_port
from tests.servers.wikibase import PASSWORD
from tests.sources.world import entity


@pytest.fixture
def healthy(editable):
    editable.add(entity("Q1", P47="Q2"))
    return editable


def diagnoses():
    """Without the model, which is slow to load."""

    class WithoutModel(Doctor):
        def _model(self, language):
            return language

    return {each.check: each for each in WithoutModel(Settings()).examine()}


def failures():
    return {name: f"{each.detail} {each.notes}" for name, each in diagnoses().items() if each.result == "FAILED"}


@pytest.mark.parametrize(
    ("variable", "value", "check", "advice"),
    [
        ("DATABASE", f"mysql://user:hunter2@127.0.0.1:{free_port()}/none", "database", "BORDERBOT_DATABASE"),
        ("WIKIS__CONTACT", "", "contact", "BORDERBOT_WIKIS__CONTACT"),
        ("WIKIS__RDF_ROOT", "http://other.example/", "query service", "wikis.rdf_root"),
        ("WIKIS__COMMONS", f"http://127.0.0.1:{free_port()}/", "commons", "wikis.commons"),
        ("IDS__DIRECTION", "P9999", "ids", "has no P9999"),
        ("IDS__DIRECTION", "P4656", "ids", "ids.direction: P4656 has the datatype url, not wikibase-item"),
        ("IDS__SHAPE", "P9999", "ids", "ids.shape: the wiki has no P9999"),
        ("IDS__POINTS", '{"north": "Q9999"}', "compass", "has no Q9999"),
        ("IDS__WIKIPEDIAS", '{"enwiki": "Q48183"}', "references", "no item for dewiki"),
        ("PART_OF__COUNTRY", "Q9999", "classes", "has no Q9999"),
        ("PASSWORD", "hunter2", "login", "Special:BotPasswords"),
        ("USERNAME", "Borderbot@lowvol", "rights", "High-volume"),
    ],
    ids=range(12),
)
def test_each_failure_comes_with_its_remedy(healthy, monkeypatch, variable, value, check, advice):
    monkeypatch.setenv("BORDERBOT_EDITING__BOT_FLAG", "true")
    monkeypatch.setenv(f"BORDERBOT_{variable}", value)
    found = failures()
    assert list(found) == [check]
    assert advice in found[check]
    assert "hunter2" not in found[check]


def test_a_query_service_is_not_needed(healthy, monkeypatch):
    monkeypatch.setenv("BORDERBOT_WIKIS__SPARQL", f"http://127.0.0.1:{free_port()}/")
    found = diagnoses()["query service"]
    assert (found.result, "cannot be reached" in found.detail, "--all" in found.detail) == ("warning", True, True)
    found = Doctor(Settings().model_copy(update={"wikis": Wikis(sparql="")}))._queries()
    assert found.startswith("none is set")


def test_a_block_and_a_stop_page_are_found(healthy):
    assert failures() == {}
    healthy.wikidata.blocked.add("Borderbot")
    healthy.wikidata.add_page("User:Borderbot/stop", "Wrong edits!")
    found = failures()
    assert "blocked" in found["rights"]
    assert "Wrong edits!" in found["stop page"]


def test_labels_are_shown_and_what_cannot_be_checked_is_said(healthy):
    healthy.wikidata.add_entity(entity("Q328", "English Wikipedia"))
    found = diagnoses()
    assert "ids.wikipedias.enwiki: Q328 “English Wikipedia”" in found["references"].notes
    assert found["constraints"].detail.startswith("no constraint can be checked")
    assert (found["ids"].result, "P560" in found["ids"].detail) == ("warning", True)


def test_the_item_of_another_compass_point_is_found_out(healthy):
    healthy.wikidata.add_entity(entity("Q659", "south"))
    assert "ids.points.north is Q659, which is south" in failures()["compass"]


def test_unknown_compass_points_are_looked_up_and_the_printed_setting_works(healthy):
    for point in ("Q659", "north"), ("Q70", "north-northeast"):
        healthy.wikidata.add_entity(entity(*point, P31="Q5"))
    healthy.wikidata.add_entity(entity("Q71", "North-Northeast", P31="Q6"))  # an album, say
    *notes, last = diagnoses()["compass"].notes
    Path("my.yaml").write_text("\n".join(notes[notes.index("ids:") :]))
    assert load_settings(Path("my.yaml")).ids.points == Settings().ids.points | {"north-northeast": "Q70"}
    assert "west-northwest" in last


def test_a_damaged_database_is_found(healthy, home):
    open_database(Settings()).dispose()
    with (home / "borderbot.db").open("r+b") as file:
        file.seek(-4096, 2)
        file.write(b"\xff" * 4096)
    assert "damaged" in failures()["database"]


def test_the_command_goes_on_after_a_failure(healthy, borderbot, tmp_path):
    done = borderbot(
        "doctor",
        status=1,
        env={
            "BORDERBOT_MODEL__NAME": str(tmp_path),
            "HF_HUB_OFFLINE": "1",
            "BORDERBOT_MODEL__MULTILINGUAL": "no/such",
        },
    )
    assert "these checks failed: model, second model\n" in done.stderr
    assert "stop page" in done.stdout
    assert PASSWORD not in done.stdout + done.stderr
    assert healthy.wikidata.writes == []
