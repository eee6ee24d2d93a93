import pytest

from bot.doctor import Doctor
from bot.settings import Settings
from tests.servers.process import free_port
from tests.servers.wikibase import PASSWORD
from tests.sources.world import entity


@pytest.fixture
def healthy(editable):
    editable.add(entity("Q1", P47="Q2"))
    return editable


def failures():
    """Without the model, which is slow to load."""

    class WithoutModel(Doctor):
        _model = str

    found = WithoutModel(Settings()).examine()
    return {each.check: f"{each.detail} {each.remedy}" for each in found if each.result == "FAILED"}


@pytest.mark.parametrize(
    ("variable", "value", "check", "advice"),
    [
        ("DATABASE", f"mysql://user:hunter2@127.0.0.1:{free_port()}/none", "database", "BORDERBOT_DATABASE"),
        ("WIKIS__CONTACT", "", "contact", "BORDERBOT_WIKIS__CONTACT"),
        ("WIKIS__SPARQL", f"http://127.0.0.1:{free_port()}/", "query service", "cannot be reached"),
        ("WIKIS__RDF_ROOT", "http://other.example/", "query service", "wikis.rdf_root"),
        ("WIKIS__COMMONS", f"http://127.0.0.1:{free_port()}/", "commons", "wikis.commons"),
        ("IDS__DIRECTION", "P9999", "wikibase", "has no P9999"),
        ("PASSWORD", "hunter2", "login", "Special:BotPasswords"),
        ("USERNAME", "Borderbot@lowvol", "rights", "High-volume"),
    ],
    ids=range(8),
)
def test_each_failure_comes_with_its_remedy(healthy, monkeypatch, variable, value, check, advice):
    monkeypatch.setenv("BORDERBOT_EDITING__BOT_FLAG", "true")
    monkeypatch.setenv(f"BORDERBOT_{variable}", value)
    found = failures()
    assert list(found) == [check]
    assert advice in found[check]
    assert "hunter2" not in found[check]


def test_a_block_and_a_stop_page_are_found(healthy):
    assert failures() == {}
    healthy.wikidata.blocked.add("Borderbot")
    healthy.wikidata.add_page("User:Borderbot/stop", "Wrong edits!")
    found = failures()
    assert "blocked" in found["rights"]
    assert "Wrong edits!" in found["stop page"]


def test_the_command_goes_on_after_a_failure(healthy, borderbot, tmp_path):
    done = borderbot("doctor", status=1, env={"BORDERBOT_MODEL__NAME": str(tmp_path), "HF_HUB_OFFLINE": "1"})
    assert "to be mended: model\n" in done.stderr
    assert "stop page" in done.stdout
    assert PASSWORD not in done.stdout + done.stderr
    assert healthy.wikidata.writes == []
