"""The filters of `apply` and `export`, the sample, the preview, and `undo` of items."""

import json
import re

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from bot.cli import app
from bot.cli.commands import apply_undo_status
from bot.domain.places import Place
from bot.util.errors import UsageError
from bot.util.stopping import Stop
from tests.servers.wikibase import faults


@pytest.fixture
def command(monkeypatch):
    monkeypatch.setattr(apply_undo_status, "stop_on_signals", Stop)  # leave the test process its own signal handlers
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def places(site, operator):
    """Two runs of borders and one of part-of, by name."""
    made = {name: site.borders("north")[0] for name in ("plain", "bavarian", "approved", "later")}
    made["bavarian"] = replace(made["bavarian"], regions=(Place("Q980", "Bavaria"),))
    operator.store(made["plain"], made["bavarian"], made["approved"])
    operator.store(made["later"])
    (made["village"],) = operator.store(site.part_of())
    operator.review(made["approved"])
    operator.review(made["village"])
    return made


def listed(done):
    return re.findall(r"(?m)^(Q\d+) ", done.stdout)


def written(site):
    return [request.params["id"] for request in site.front.writes]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("{plain.subject.id}|{village.subject.label}", "village plain"),
        ("--region|bavaria", "bavarian"),
        ("--within|q980", "bavarian"),
        ("--run|2", "later"),
        ("--task|part-of", "village"),
        ("--decision|approved|--task|borders", "approved"),
        ("--decision|write|--run|1", "plain bavarian"),
    ],
)
def test_the_preview_the_export_and_the_edits_follow_the_same_filters(site, places, command, options, expected):
    arguments = options.format(**places).split("|")
    ids = [places[name].subject.id for name in expected.split()]

    preview, exported = command("apply", *arguments), command("export", "--format", "jsonl", *arguments)
    command("apply", "--write", *arguments)

    assert listed(preview) == written(site) == ids
    assert {json.loads(line)["subject"]["id"] for line in exported.stdout.splitlines()} == set(ids)


@pytest.mark.parametrize(("options", "trial", "edits"), [("--max-edits 3", 250, 3), ("--sample 2", 250, 2), ("", 1, 3)])
def test_the_preview_keeps_to_every_limit(site, places, command, monkeypatch, options, trial, edits):
    monkeypatch.setenv("BORDERBOT_EDITING__TRIAL_EDITS", str(trial))

    preview, done = command("apply", *options.split()), command("apply", "--write", *options.split())

    assert (listed(preview), len(listed(preview))) == (written(site), edits)
    assert ("editing.bot_flag" in preview.stderr, "editing.bot_flag" in done.stderr) == (trial == 1, trial == 1)


def test_a_sample_depends_on_its_seed_alone_and_may_exceed_the_usual_limit(site, operator, command, monkeypatch):
    monkeypatch.setenv("BORDERBOT_EDITING__MAX_EDITS", "2")
    operator.store(*(site.borders("north")[0] for _ in range(12)))

    first, again, other = (listed(command("apply", "--sample", 5, "--seed", seed)) for seed in (1, 1, 2))

    assert (len(first), first == again, first == other) == (5, True, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["Unterau"], r"may mean Q\d+ or Q\d+"),
        (["Atlantis"], "is not the label of a place"),
        (["--region", " "], "--region is empty"),
        (["--run", "9"], "there is no run 9"),
        (["--decision", "rejected"], "is not one of approved, ready"),
    ],
)
def test_a_choice_that_is_unclear_writes_nothing(site, operator, border, command, arguments, message):
    operator.store(site.part_of(), site.part_of())

    with pytest.raises(UsageError, match=message):
        command("apply", "--write", *arguments)
    assert site.front.requests == []


def test_undo_takes_items_from_any_batch_and_the_preview_tells_of_reopening(site, operator, places, command):
    command("apply", "--write")
    plain, village = places["plain"], places["village"]

    preview = command("undo", plain.subject.id, "Unterau")
    command("undo", plain.subject.id, "Unterau", "--write")

    assert (listed(preview), "borderbot reopen" in preview.stdout) == ([plain.subject.id, village.subject.id], True)
    assert (site.directions(plain), site.statement(village), site.directions(places["later"])) == ([], None, ["north"])
    assert "Reopened 1 proposal." in command("reopen", plain.subject.id).stdout
    assert re.fullmatch(rf"{plain.subject.id} .*; reopened]\n1 proposal .*\n", command("apply").stdout)


def test_a_second_undo_restores_what_the_first_overwrote_and_could_not_repair(site, operator, border, command):
    batch, item = operator.apply().batch, border.subject.id
    site.front.inject(faults.before(lambda: site.add_qualifier(border)), "wbeditentity")
    site.front.inject(faults.after(lambda: site.administer("protect", item, protections="edit=sysop")), "wbeditentity")
    assert "not restored yet" in operator.undo(batch).problems[-1]
    site.administer("protect", item, protections="edit=all")

    command("undo", batch, "--write")

    assert (site.notes(border), site.directions(border)) == (["theirs"], [])


def test_a_command_that_edits_first_names_the_wiki_the_account_and_the_files(site, border, command, home):
    (home / "config.yaml").write_text("gate: {write: 0.99}")

    for arguments in (["apply"], ["undo", border.subject.id]):
        first = command(*arguments, "--write").stdout.splitlines()[0]

        assert first.startswith(f"Editing {site.front.api_url} as {site.wiki.bot_login[0]} ")
        assert (str(home / "config.yaml") in first, str(home / "borderbot.db") in first) == (True, True)
