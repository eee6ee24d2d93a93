import bz2
import gzip
import json
import tracemalloc
from pathlib import Path

import pytest

from bot.settings import Settings
from bot.sources.base import Wanted
from bot.sources.dump import candidates_in_dump
from bot.util.errors import UsageError
from bot.util.stopping import Stop, Stopped
from tests.sources.world import claim, entity

ENTITIES = [
    entity("Q1", P47="Q2"),
    entity("Q2", P47=claim("Q1", P654="Q659")),
    entity("Q3", "Ort", "dewiki", P17="Q183", P31="Q253019"),
    entity("Q4", "Person", "dewiki", P31="Q5"),
    entity("P47", P47="Q1") | {"type": "property"},
]
FOUND = {
    Wanted.ANY_BORDERS: ["Q1", "Q2"],
    Wanted.PLACES: ["Q1", "Q2"],
    Wanted.BORDERS_WITHOUT_DIRECTION: ["Q1"],
    Wanted.BORDERS_WITH_DIRECTION: ["Q2"],
    Wanted.PLACES_WITHOUT_PARENT: ["Q3"],
}


def dump_of(entities):
    return ("[\n" + ",\n".join(map(json.dumps, entities)) + "\n]\n").encode()


def candidates(name, content, wanted=Wanted.BORDERS_WITHOUT_DIRECTION, stop=None):
    Path(name).write_bytes(content)
    return candidates_in_dump(Path(name), wanted, Settings(), Stop() if stop is None else stop)


@pytest.mark.parametrize(("name", "pack"), [("d.json", bytes), ("d.json.gz", gzip.compress), ("d.bz2", bz2.compress)])
@pytest.mark.parametrize("wanted", Wanted)
def test_candidates(name, pack, wanted):
    assert list(candidates(name, pack(dump_of(ENTITIES)), wanted)) == FOUND[wanted]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("d.gz", gzip.compress(dump_of(ENTITIES), mtime=0)[:-20], "d.gz: Compressed file ended"),
        ("d.gz", dump_of(ENTITIES), "d.gz: Not a gzipped file"),
        ("d.json", dump_of(ENTITIES)[:-2], "ends early"),
        ("d.json", b"", "ends early"),
        ("d.json", b"<mediawiki>", "d.json, line 1: expected one entity"),
        ("d.json", b'[\n{"P47" 1}\n]', "d.json, line 2: JSON is malformed"),
    ],
    ids=range(6),
)
def test_a_broken_dump_never_passes_for_a_whole_one(name, content, message):
    with pytest.raises(UsageError, match=message):
        list(candidates(name, content))


def test_a_line_past_the_limit_is_named_and_passed_over(monkeypatch, caplog):
    monkeypatch.setenv("BORDERBOT_LIMITS__LINE", "2000")
    assert list(candidates("d.json", dump_of([entity("Q9", P47=["Q1"] * 50), *ENTITIES]))) == ["Q1"]
    assert "d.json, line 2: Q9 is left out" in caplog.text


def test_a_stop_is_noticed_between_candidates():
    with pytest.raises(Stopped):
        next(candidates("d.json", dump_of(ENTITIES[3:]), stop=Stop(0)))


def test_memory_does_not_grow_with_the_dump():
    found = candidates("d.gz", gzip.compress(dump_of(entity(f"Q{n}", P47=["Q1"] * 5) for n in range(1, 5001)), 1))
    tracemalloc.start()
    count = sum(1 for _ in found)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 5000
    assert peak < 500_000


def test_a_dump_without_a_candidate_says_so(caplog):
    assert not [*candidates("d.json", dump_of(ENTITIES[1:]))]
    assert "The scope is empty: no item in d.json that has P47" in caplog.text
