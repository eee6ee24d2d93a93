"""A run that takes up an unfinished one checks every place afresh, and runs keep the coverage true after a merge."""

import json

import pytest

from bot.domain.proposals import TaskName
from bot.store.database import open_database, writing
from bot.store.runs import Ending, Run, discard
from bot.store.schema import runs
from tests.sources.world import entity


def test_what_a_failed_run_had_read_is_not_passed_off_as_fresh(live, settings, borderbot, tmp_path):
    def neighbours():
        borderbot("run", "Q1", "--log", tmp_path / "log.jsonl")
        return [json.loads(line)["neighbour"] for line in (tmp_path / "log.jsonl").read_text().splitlines()]

    live.add(entity("Q1", P47=["Q2", "Q3"]), entity("Q2"), entity("Q3"))
    assert neighbours() == ["Q2", "Q3"]
    with writing(open_database(settings)) as connection:
        connection.execute(runs.update().values(ending=Ending.FAILED))
    live.add(entity("Q1", P47=["Q2"]))
    assert neighbours() == ["Q2"]


def test_only_the_listing_of_an_unfinished_run_is_resumed(database):
    def run(ending):
        (started := Run(database, TaskName.BORDERS, "wiki", recipe="same")).end(ending)
        return started

    assert [run(ending).resumes for ending in (Ending.FINISHED, Ending.STOPPED, Ending.FAILED)] == [False, False, True]
    discard(database, 3)
    assert not run(Ending.FINISHED).resumes


@pytest.mark.parametrize("scope", ["Q1", "Q9", "Q2"])
def test_a_merged_place_leaves_the_coverage_and_a_border_to_it_stays(live, borderbot, scope):
    def coverage():
        lines = map(json.loads, borderbot("coverage", "--format", "jsonl").stdout.splitlines())
        return {line["subject"]: line["silent"] + line["set_aside"] for line in lines}

    live.add(entity("Q1", P47="Q2"), entity("Q2", P47=["Q1", "Q3"]), entity("Q3", P47="Q2"))
    borderbot("run", "Q1", "Q2", "Q3")
    live.add(entity("Q9", P47="Q2"))
    live.wikidata.add_redirect("Q1", "Q9")
    borderbot("run", scope)
    assert coverage() == {"Q2": 2, "Q3": 1} | ({"Q9": 1} if scope == "Q9" else {})
