import pytest

from tests.borders.neighbours.world import MUNICIPALITY
from tests.snapshots import read_lines
from tests.sources.world import entity, square


@pytest.fixture
def proposed(live, borderbot, tmp_path):
    """In one region: four places in a square that lack one border, and two that have no border at all."""

    def place(number, name, x, y, **claims):
        if claims:
            live.commons.put_shape(f"Data:{name}.map", square(x, y))
            claims["P3896"] = f"Data:{name}.map"
        return entity(f"Q{number}", name, P31=MUNICIPALITY, P131="Q9", P625=(x, y), **claims)

    live.add(
        entity("Q9", "Aland"),
        place(1, "Arden", 10, 50, P47="Q3"),
        place(2, "Brill", 11, 50, P47="Q3"),
        place(3, "Corvia", 10.5, 51, P47=["Q1", "Q2", "Q6"]),
        place(4, "Dunmark", 20, 50),
        place(5, "Elmet", 21, 50),
        place(6, "Fenn", 10.5, 52),
    )
    live.wikipedia.put("Dunmark", "'''Dunmark''' is a municipality. It borders [[Elmet Town|Elmet]].", "Q4")
    live.wikipedia.put("Elmet", "'''Elmet''' is a municipality.", "Q5")
    live.wikipedia.redirect("Elmet Town", "Elmet")

    def run(*scope):
        borderbot("run", "--task", "neighbours", *scope, "--log", tmp_path / "run.jsonl")
        return sorted(line["subject"] + line["neighbour"] for line in read_lines(tmp_path / "run.jsonl"))

    return run


def test_articles_statements_and_shapes_on_the_live_wikis(proposed, borderbot, tmp_path):
    assert proposed("Q6") == ["Q6Q3"]
    assert proposed("--within", "Q9") == ["Q1Q2", "Q2Q1", "Q6Q3"]
    everything = ["Q1Q2", "Q2Q1", "Q4Q5", "Q5Q4", "Q6Q3"]
    assert proposed("--within", "Q9", "--class", MUNICIPALITY) == everything
    borderbot("snapshot", tmp_path / "saved", "--task", "neighbours", "--class", MUNICIPALITY)
    assert proposed("--snapshot", tmp_path / "saved") == everything
