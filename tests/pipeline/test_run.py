"""Runs over snapshots into the store, on both databases."""

import pytest

from bot.borders.task import Borders
from bot.domain.proposals import State
from bot.pipeline import shards_and_chunks
from bot.pipeline.run import Pipeline
from bot.pipeline.shards_and_chunks import WHOLE, Shard, in_scope
from bot.settings import Gate
from bot.sources.snapshot import Snapshot
from bot.store.database import open_database, writing
from bot.store.runs import Ending, Run
from bot.util.stopping import Stop
from tests.factories import set_state
from tests.review.samples import records
from tests.snapshots import kelmar, page, save
from tests.sources.world import entity


class Counting(Borders):
    weighed = 0

    def propose(self, dossiers):
        self.weighed += len(dossiers)
        if any(dossier.subject.place.id == "Q13" for dossier in dossiers):
            raise ZeroDivisionError("unlucky")
        return super().propose(dossiers)


@pytest.fixture
def run(database, settings, checker):
    def go(folder, shard=WHOLE, settings=settings):
        source, task, results = Snapshot(folder, settings), Counting(settings, checker=checker), []
        pipeline = Pipeline(task, source, Run(database, task.name, source.wiki), settings, Stop())
        subjects = in_scope(source.subjects(task.wanted), shard)
        assert pipeline.process(subjects, lambda _, some: results.extend(some)) is Ending.FINISHED
        go.weighed = task.weighed
        return results

    return go


def test_a_rerun_weighs_nothing_makes_no_duplicates_and_is_still_complete(run, database, tmp_path):
    first = run(kelmar(tmp_path / "a"))
    assert (run(kelmar(tmp_path / "moved")), run.weighed) == (first, 0)
    assert [(record.directions, record.version) for record in records(database)] == [(("north",), 1), (("east",), 1)]


def test_a_changed_lead_is_picked_up_though_its_revision_number_is_the_same(run, database, tmp_path):
    run(kelmar(tmp_path / "a"))
    run(kelmar(tmp_path / "a", "It borders Dray to the northeast."))
    assert [(r.directions, r.state) for r in records(database)] == [(("northeast",), "open"), ((), "silent")]
    run(kelmar(tmp_path / "a"))
    assert [(r.directions, r.state) for r in records(database)] == [(("north",), "open"), (("east",), "open")]


def test_changed_settings_are_picked_up(run, settings, tmp_path):
    run(kelmar(tmp_path / "a"))
    strict = run(tmp_path / "a", settings=settings.model_copy(update={"gate": Gate(write=1)}))
    assert ([verdict.decision for _, verdict in strict], run.weighed) == (["review", "review"], 0)
    ids = settings.ids.model_copy(update={"points": {}})
    run(tmp_path / "a", settings=settings.model_copy(update={"ids": ids}))
    assert run.weighed == 1


@pytest.mark.parametrize("state", [State.REJECTED, State.APPROVED])
def test_a_run_never_overwrites_a_person_s_decision(run, database, tmp_path, state):
    run(kelmar(tmp_path / "a"))
    set_state(database, records(database)[0], state, "Ada")
    decided = records(database)[0]
    (_, verdict), *_ = run(kelmar(tmp_path / "a", "It borders Dray to the northeast."))
    assert (records(database)[0], verdict.decision) == (decided, "skip")


def row_of_places(folder, count):
    names = {n: f"Place{chr(97 + n)}" for n in range(1, count + 2)}
    entities = [
        entity(f"Q{n}", names[n], P625=(n, 0), P47=[f"Q{m}" for m in (n - 1, n + 1) if m in names]) for n in names
    ]
    pages = [page(names[n], f"Q{n}", f"{names[n]} borders {names[n + 1]} to the east.") for n in range(1, count + 1)]
    return save(folder, entities, pages)


def test_shards_together_give_what_one_run_gives(run, database, tmp_path):
    folder = row_of_places(tmp_path / "row", 9)
    parts = [result for number in (1, 2, 3) for result in run(folder, Shard(number, 3))]
    with writing(database) as connection:
        connection.exec_driver_sql("DELETE FROM readings")
    assert sorted(parts, key=lambda result: result[0].statement) == sorted(run(folder), key=lambda r: r[0].statement)


def test_one_bad_item_is_logged_and_the_run_goes_on(run, tmp_path):
    results = run(row_of_places(tmp_path / "row", 15))
    assert [(p.subject.id, v.reason.kind) for p, v in results if v.decision == "skip"] == [
        ("Q13", "the item could not be read")
    ]
    assert len({proposal.subject.id for proposal, _ in results}) == 16


def test_fewer_subjects_are_gathered_at_once_where_their_dossiers_are_large(settings, tmp_path, monkeypatch):
    class Weighty(Borders):
        def gather(self, source, subjects):
            sizes.append(len(subjects))
            return {item.id: bytes(995 if int(item.id[1:]) <= 300 else 1) for item in subjects}

        def propose(self, dossiers):
            return [[] for _ in dossiers]

    monkeypatch.setattr(shards_and_chunks, "MOST_BYTES", 50_000)
    source = Snapshot(save(tmp_path / "s", [entity(f"Q{n}", P47="Q1") for n in range(1, 1500)]), settings)
    sizes, stored, run = [], [], Run(open_database(settings), Weighty.name, "")
    Pipeline(Weighty(settings), source, run, settings, Stop()).process(
        source.subjects(Weighty.wanted), lambda count, _: stored.append(count)
    )
    assert sizes == [200, 50, 50, 50, 1000, 149]
    assert (max(stored), sum(stored)) == (200, 1499)
