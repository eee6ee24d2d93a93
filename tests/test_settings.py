import json
import re
from pathlib import Path

import pytest
import yaml

from bot.settings import Settings
from bot.settings.contact import for_gateway
from bot.settings.loading import load_settings
from bot.util.errors import UsageError

SHIPPED = Path(__file__).parent.parent / "config.yaml"


def names(values):
    """The settings in a nested dict. A table such as `points` is one setting."""
    for name, value in values.items():
        grouped = isinstance(value, dict) and name not in ("points", "wikipedias")
        yield from ((f"{name}.{inner}" for inner in names(value)) if grouped else [name])


def test_the_shipped_file_lists_every_setting_at_its_default():
    assert load_settings(SHIPPED).model_dump() == Settings().model_dump()
    assert {*names(yaml.safe_load(SHIPPED.read_text("utf-8")))} == {*names(Settings().model_dump())}


def test_the_environment_overrides_the_file_which_overrides_the_defaults(monkeypatch):
    Path("config.yaml").write_bytes(
        b"\xef\xbb\xbfgate:\r\n  write: 0.5\r\n  review: 0.2\r\nmodel:\r\nwikis:\r\n  contact:\r\n"
    )
    monkeypatch.setenv("BORDERBOT_GATE__WRITE", "0.7")
    settings = load_settings()
    assert (settings.gate.write, settings.gate.review, settings.editing.max_edits) == (0.7, 0.2, 50)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gate:\n  wirte: 0.5", "line 2: gate.wirte: unknown setting; did you mean gate.write"),
        ("gate:\n  wirte:", "line 2: gate.wirte: unknown setting"),
        ("contact: a@example.org", "line 1: contact: unknown setting; did you mean wikis.contact"),
        ("gate.write: 0.5", "line 1: gate.write: unknown setting; .* `gate: {write: …}`"),
        ("gate:\n  max_edits: 5", "line 2: gate.max_edits: unknown setting; did you mean editing.max_edits"),
        ("_env_prefix: X", "line 1: _env_prefix: unknown setting"),
        ("wikis:\n  contact: Jane @ home", "line 2: wikis.contact: expected an email address"),
        ("gate:\n  write: 99", "line 2: gate.write: Input should be less than or equal to 1"),
        ("gate:\n  write: 0,99", "line 2: gate.write: Input should be a valid number"),
        ("gate:\n  write: no", "line 2: gate.write: expected a number"),
        ("gate:\n  write: 0.2\n  review: 0.5", "line 1: gate: the review threshold is above the write threshold"),
        ("gate:\n  write: 0.5\ngate:\n  review: 0.1", "line 3: gate is already set in line 1"),
        ("ids:\n  direction: Q654", "line 2: ids.direction"),
        ("gate:\n\twrite: 0.5", "line 2: found character"),
        ("just words", "line 1: expected settings"),
    ],
)
def test_a_bad_setting_is_named_with_its_line(text, message):
    Path("my.yaml").write_text(text)
    with pytest.raises(UsageError, match=f"my.yaml, {message}"):
        load_settings(Path("my.yaml"))


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("BORDERBOT_GATE__WIRTE", "GATE__WRITE"),
        ("BORDERBOT_GAET__WRITE", "GATE__WRITE"),
        ("BORDERBOT_WIKIS_WIKIBASE", "WIKIS__WIKIBASE"),
        ("BORDERBOT_WIKIBASE", "WIKIS__WIKIBASE"),
        ("BORDERBOT__WIKIS__WIKIBASE", "WIKIS__WIKIBASE"),
        ("BORDER_BOT_WIKIS__WIKIBASE", "WIKIS__WIKIBASE"),
        ("BOARDERBOT_WIKIS__WIKIBASE", "WIKIS__WIKIBASE"),
        ("WIKIS__WIKIBASE", "WIKIS__WIKIBASE"),
        ("BORDERBOT_EDITING_MAX_EDITS", "EDITING__MAX_EDITS"),
        ("BORDERBOT_DATABASE_URL", "DATABASE"),
        ("BORDERBOT_DATABASE__URL", "DATABASE"),
        ("BORDERBOT_PASWORD", "PASSWORD"),
        ("borderbot_config", "CONFIG"),
    ],
)
def test_a_misspelt_variable_gets_its_right_name(monkeypatch, name, meant):
    monkeypatch.setenv(name, "secret")
    with pytest.raises(UsageError, match=rf"^{name}: unknown setting; did you mean BORDERBOT_{meant}\?$"):
        load_settings()


def test_what_belongs_to_other_programs_is_left_alone(monkeypatch):
    for name in ("KUBERNETES_SERVICE_HOST", "BORDERBOT_SERVICE_HOST", "BORDERBOT_PORT_8000_TCP_ADDR", "BORDER_WIDTH"):
        monkeypatch.setenv(name, "1")
    Path("config.yml").write_text("database: {host: here}\nport: 80")
    Path(".env").write_text("PORT=80\nBORDERBOT_PASSWORD=secret")
    assert load_settings().file is None


@pytest.mark.parametrize("name", ["config.yml", "Config.yaml", "config.yaml.txt", "../home/config.yml"])
def test_a_file_of_settings_under_another_name_is_refused(home, name):
    home.mkdir()
    Path(name).write_text("editing: {max_edits: 5}")
    with pytest.raises(UsageError, match=r"is not read: rename it to config\.yaml"):
        load_settings()
    assert load_settings(Path(name)).editing.max_edits == 5


def test_settings_in_a_dotenv_file_are_not_passed_over():
    Path(".env").write_text("BORDERBOT_EDITING__MAX_EDITS=5")
    with pytest.raises(UsageError, match="that file is not read"):
        load_settings()


def test_a_dotenv_file_that_is_no_text_is_left_to_its_own_program():
    expected = load_settings()
    Path(".env").write_bytes(b"\0encrypted\0\x81\xfe")
    assert load_settings() == expected


@pytest.mark.parametrize(
    "line",
    [
        "map: {always_review: false}",
        "part_of: {always_review: false}",
        "neighbours: {always_review: false}",
        "neighbours: {copied_qualifiers: [P18]}",
    ],
)
def test_a_stray_file_does_not_decide_what_a_task_writes(line):
    Path("config.yaml").write_text(line)
    with pytest.raises(UsageError, match="lies in the current folder"):
        load_settings().require_trust()
    load_settings(Path("config.yaml")).require_trust()


def test_the_file_in_a_home_that_another_file_names_is_not_passed_over(home, monkeypatch):
    monkeypatch.delenv("BORDERBOT_HOME")
    home.mkdir()
    Path("my.yaml").write_text(f"home: {home}")
    (home / "config.yaml").write_text(f"home: {home}")
    with pytest.raises(UsageError, match=r"home/config\.yaml is not read"):
        load_settings(Path("my.yaml"))
    assert load_settings(home / "config.yaml").home == home


def test_a_file_nested_without_end_is_refused():
    Path("my.yaml").write_text("gate: " + "[" * 5000 + "]" * 5000)
    with pytest.raises(UsageError, match="nested too deeply"):
        load_settings(Path("my.yaml"))


@pytest.mark.parametrize(
    "text", ["wikis: {wikibase: 'http://localhost/api.php'}", "gate: {write: 0}", "ids: {points: {north: Q1}}"]
)
def test_a_file_that_merely_lies_here_steers_no_login(text):
    Path("config.yaml").write_text(text)
    settings = load_settings()
    with pytest.raises(UsageError, match=r"add `--config config\.yaml`"):
        settings.require_trust()
    load_settings(Path("config.yaml")).require_trust()


def test_such_a_file_may_make_the_bot_more_careful():
    Path("config.yaml").write_text(SHIPPED.read_text("utf-8").replace("0.99 ", "0.999 ").replace(": 50 ", ": 5 "))
    settings = load_settings()
    settings.require_trust()
    assert (settings.gate.write, settings.editing.max_edits) == (0.999, 5)


@pytest.mark.parametrize(
    ("contact", "recognised"),
    [
        ("Jane <jane@example.org>", "jane@example.org"),
        ("User:Jane Doe", "https://www.wikidata.org/wiki/User%3AJane_Doe"),
        ("[[m:User:Zoë|me]]", "https://www.wikidata.org/wiki/User%3AZo%C3%AB"),
        (
            "https://de.wikipedia.org/wiki/Benutzer:Jane_(WMDE)",
            "https://de.wikipedia.org/wiki/Benutzer%3AJane_%28WMDE%29",
        ),
        ("https://www.wikidata.org/wiki/User%3AJane", "https://www.wikidata.org/wiki/User%3AJane"),
        ("https://www.wikidata.org/w/index.php?title=User:Jane", "https://www.wikidata.org/wiki/User%3AJane"),
    ],
)
def test_the_gateway_finds_the_whole_contact(contact, recognised):
    assert re.search(r"[\w.+-]+@[\w-]+\.[a-z]+|https?://[\w/.%-]+", for_gateway(contact), re.ASCII)[0] == recognised


def test_a_clone_s_defaults_do_not_undo_the_settings_in_the_home(home):
    Path("config.yaml").write_text(SHIPPED.read_text("utf-8"), "utf-8")
    home.mkdir()
    (home / "config.yaml").write_text("editing:\n  max_edits: 5")
    assert load_settings().editing.max_edits == 5


@pytest.mark.parametrize(
    ("wikis", "read"),
    [
        ("", "en de fr es it pt nl pl ru ca"),
        ("wikipedias: [en, frwiki, ca]", "en fr ca"),
        ("wikipedias: {enwiki: 'http://localhost/api.php'}", "en"),
        ("wikibase: https://test.wikidata.org/w/api.php", ""),
        ("wikibase: https://test.wikidata.org/w/api.php, wikipedias: [en]", "en"),
    ],
)
def test_only_the_wikipedias_that_are_meant_are_read(wikis, read):
    Path("my.yaml").write_text(f"wikis: {{{wikis}}}")
    assert [*load_settings(Path("my.yaml")).wikis.wikipedias] == [f"{code}wiki" for code in read.split()]


def test_the_shipped_file_adds_no_real_wikipedia_to_a_test_wiki(monkeypatch):
    monkeypatch.setenv("BORDERBOT_WIKIS__WIKIBASE", "http://localhost/api.php")
    assert load_settings(SHIPPED).wikis.wikipedias == {}


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """The current folder is one that `pip install .` was run in."""
    (record := tmp_path / "site" / "borderbot-1.dist-info").mkdir(parents=True)
    (record / "direct_url.json").write_text(json.dumps({"url": Path.cwd().resolve().as_uri()}))
    monkeypatch.syspath_prepend(record.parent)
    Path("config.yaml").write_text("wikis: {wikibase: 'https://test.wikidata.org/w/api.php'}")


def test_a_clone_s_own_file_is_trusted(clone):
    settings = load_settings()
    assert (settings.trusted, settings.wikis.wikibase) == (True, "https://test.wikidata.org/w/api.php")


def test_a_change_in_the_clone_is_not_lost_to_the_home_s_file(clone, home):
    home.mkdir()
    (home / "config.yaml").write_text("language: fr")
    with pytest.raises(UsageError, match=r"line 1: wikis\.wikibase is not used"):
        load_settings()


@pytest.mark.parametrize("text", ["database: mysql://localhost/theirs", "keep_days: 2"])
def test_a_file_that_merely_lies_here_names_no_database_and_deletes_nothing(text):
    Path("config.yaml").write_text(text)
    with pytest.raises(UsageError, match="--config"):
        load_settings()


@pytest.mark.parametrize(
    ("wikis", "left_out"),
    [
        ({}, ""),
        ({"wikibase": "http://localhost/api.php", "wikipedias": ["en"]}, ""),
        (
            {"wikipedias": {f"{c}wiki": f"https://{c}.wikipedia.org/w/api.php" for c in ("en", "de")}},
            "fr es it pt nl pl ru ca",
        ),
    ],
)
def test_the_usual_wikipedias_that_a_file_leaves_out_are_known(wikis, left_out):
    assert Settings(wikis=wikis).wikis.left_out() == left_out.split()


def test_no_part_of_a_password_in_an_address_is_shown(monkeypatch):
    monkeypatch.setenv("BORDERBOT_WIKIS__WIKIBASE", "http://jane:secret/word@localhost/api.php")
    with pytest.raises(UsageError, match="must hold no login"):
        load_settings()


@pytest.mark.parametrize(("english", "french"), [("Q328", "Q8447"), ("Q7", None)])
def test_a_short_table_of_wikidata_s_items_for_references_is_completed(english, french):
    assert Settings(ids={"wikipedias": {"enwiki": english}}).ids.wikipedias.get("frwiki") == french
