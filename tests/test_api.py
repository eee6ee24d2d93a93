import doctest
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace

import bot.api
from bot.api import Direction, LogRecord, read_directions, read_places
from tests.snapshots import kelmar
from tests.sources.world import build_grid


def test_the_example_in_the_docstring():
    assert doctest.testmod(bot.api) == (0, 3)


def test_wikitext_aliases_sections_and_doubts(entailment):
    text = "It borders [[the PRC]] to the north.\n\n== Geography ==\nIt is wrongly said to border Sill to the east."
    neighbours = {"China": ["PRC"], "Sill": [], "Wend": []}
    found = read_directions(text, "Kelmar", neighbours, wikitext=True, model=entailment.name)
    assert {name: (reading.directions, bool(reading.doubts)) for name, reading in found.items()} == {
        "China": (("north",), False),
        "Sill": (("east",), True),
    }


def test_another_language_is_checked_too():
    found = read_directions(
        "Limita al norte con Dray y al sureste con Sill.", "Kelmar", ["Dray", "Sill"], language="es"
    )
    assert {name: (reading.directions, reading.doubts) for name, reading in found.items()} == {
        "Dray": (("north",), ()),
        "Sill": (("southeast",), ()),
    }


def test_an_unknown_language_is_refused_with_the_known_ones():
    with pytest.raises(ValueError, match="one of ca, de, en"):
        read_directions("", "Kelmar", [], language="french")


def test_one_name_is_not_taken_for_a_list_of_letters():
    with pytest.raises(TypeError, match="list of names"):
        read_directions("It borders Dray to the north.", "Kelmar", "Dray")


def test_places_give_the_records_of_a_run_s_log_and_nothing_is_stored(borderbot, home, tmp_path):
    folder = kelmar(tmp_path / "saved")
    records = read_places(snapshot=str(folder))
    assert [(each.names, each.decision, each.directions) for each in records] == [
        (("Kelmar", "Dray"), "write", (Direction.N,)),
        (("Kelmar", "Sill"), "write", (Direction.E,)),
    ]
    assert not home.exists()
    borderbot("run", "--snapshot", folder, "--log", "run.jsonl")
    logged = msgspec.json.Decoder(LogRecord).decode_lines(Path("run.jsonl").read_bytes())
    assert {(each.run, each.time.tzname()) for each in logged} == {(1, "UTC")}
    assert [replace(each, run=None, time=None) for each in logged] == [replace(each, time=None) for each in records]


def test_places_are_named_as_on_the_command_line(tmp_path):
    folder = kelmar(tmp_path / "saved")
    assert [each.subject for each in read_places("Kelmar", snapshot=folder)] == ["Q1", "Q1"]
    [absent] = read_places(["Q99"], snapshot=folder)
    assert (absent.subject, absent.decision, "deleted" in absent.reason) == ("Q99", "skip", True)
    with pytest.raises(ValueError, match="some places, or a snapshot"):
        read_places([])


def test_places_are_read_from_the_live_wikis(live, home):
    stated = build_grid(live, 2, 1)
    records = read_places([subject for subject, _ in stated])
    assert {(each.subject, each.neighbour) for each in records if each.directions} == stated.keys()
    assert not [*home.glob("*.db"), *home.glob("logs/*")]
