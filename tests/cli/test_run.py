"""The commands as processes."""

import subprocess
import sys
from pathlib import Path

import pytest

from bot import __version__
from tests.snapshots import kelmar, read_lines


def test_the_demo_shows_each_decision_explains_them_and_can_never_be_written(borderbot, home):
    shown = borderbot("demo").stdout
    assert all(
        words in shown for words in ("ready    Belgium", "the map contradicts it", "has a direction already", "Netphen")
    )
    assert all(f"from the {language} article" in shown for language in ("French", "Spanish"))
    assert not [*Path().iterdir()]
    assert len([*(home / "logs").iterdir()]) == 3
    assert "Lesotho is an enclave in South Africa" in shown

    explained = borderbot("explain", "france", "q31").stdout
    assert all(words in explained for words in ("sentence:", "wording:", "hypothesis:", "decision:     ready"))
    assert "Belgium, Luxembourg" in borderbot("explain", "France", "Peru", status=2).stderr
    assert "unwritable" in borderbot("apply").stdout


def test_a_run_logs_every_statement_and_the_second_loads_no_model(borderbot, tmp_path):
    folder, logs = kelmar(tmp_path / "s"), [tmp_path / "first.jsonl", tmp_path / "second.jsonl"]
    (folder / "gold.jsonl").mkdir()  # opening it would fail
    borderbot("run", "--snapshot", folder, "--log", logs[0])
    again = borderbot("run", "--snapshot", folder, "--log", logs[1], env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert not any(library in again.stderr for library in ("torch", "shapely", "pywikibot"))
    lines = read_lines(logs[0])
    assert lines == read_lines(logs[1])
    assert [(line["subject"], line["neighbour"], line["decision"], line["directions"]) for line in lines] == [
        ("Q1", "Q2", "write", ["north"]),
        ("Q1", "Q3", "write", ["east"]),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --snapshot nowhere", "nowhere: no such snapshot folder"),
        ("run --snapshot {s} --config nowhere.yaml", "nowhere.yaml: No such file"),
        ("run --snapshot {s} --shard 5/4", "--shard 5/4"),
        ("run --snapshot {s} --within Q1", "--snapshot goes with ITEM and --items only"),
        ("run --snapshot {s} --write", "cannot edit there"),
        ("run --snapshot {s} --log {s}/pages.jsonl --force", "a file of the snapshot"),
        ("run --snapshot {s} --log {s}/subjects.txt --force", "a file of the snapshot"),
        ("run --snapshot {s} --log {s}/settled.jsonl --force", "a file of the snapshot"),
        ("run --snapshot {s} --log ../home/borderbot.db", "the name of a database"),
        ("run --snapshot {s} --log ../home/borderbot.db-wal --force", "the name of a database"),
        ("report -o request.docx", "writes no .docx files"),
        ("run --snapshot {s} --log {s}", "Is a directory"),
        ("evaluate {s}", "gold.jsonl: no such file"),
    ],
)
def test_wrong_usage_gets_one_message(borderbot, tmp_path, arguments, message):
    done = borderbot(*arguments.format(s=kelmar(tmp_path / "s")).split(), status=2)
    assert message in done.stderr
    assert (len(done.stderr.splitlines()), done.stdout) == (1, "")
    assert read_lines(tmp_path / "s" / "pages.jsonl")


def test_a_model_that_cannot_be_had_fails_the_run(borderbot, tmp_path):
    done = borderbot(
        "run", "--snapshot", kelmar(tmp_path / "s"), env={"BORDERBOT_MODEL__NAME": str(tmp_path)}, status=1
    )
    assert "cannot load the model" in done.stderr
    assert "failed" in borderbot("status").stdout


def test_version_completion_and_examples(borderbot):
    assert borderbot("--version").stdout == f"borderbot {__version__}\n"
    completing = {"_BORDERBOT_COMPLETE": "complete_bash", "COMP_WORDS": "borderbot ex", "COMP_CWORD": "1"}
    assert set(borderbot(env=completing).stdout.split()) == {"explain", "export"}
    for command in borderbot(env=completing | {"COMP_WORDS": "borderbot "}).stdout.split():
        assert "Example" in borderbot(command, "--help").stdout, command


def test_help_imports_no_heavy_library():
    code = "import sys, bot.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"torch", "sqlalchemy", "pydantic", "flask", "pywikibot", "numpy"} & set(loaded)
