import json
from functools import partial

import pytest

from bot.cli.perform_run import RunRequest, perform_run
from bot.domain.tasks import TaskName
from bot.settings import Settings
from bot.sources.snapshot import Snapshot
from bot.store.borders import RECORDS, ends_of, fetch
from bot.store.database import open_database
from bot.util.stopping import Stop
from tests.factories import WIKI
from tests.snapshots import read_lines, save


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a task on these entities, and gives the log's records by their two ends."""
    monkeypatch.setenv("BORDERBOT_WIKIS__WIKIBASE", WIKI)
    monkeypatch.setenv("BORDERBOT_WIKIS__WIKIPEDIAS", '["en"]')

    def perform(entities, pages=(), shapes=None, only=(), task=TaskName.NEIGHBOURS, unreviewed=True, wrap=None):
        folder, log = save(tmp_path / "snapshot", entities, pages, shapes), tmp_path / "run.jsonl"
        (folder / "snapshot.json").write_text(json.dumps({"wiki": WIKI}))
        monkeypatch.setenv("BORDERBOT_NEIGHBOURS__ALWAYS_REVIEW", str(not unreviewed))
        source = Snapshot(folder, Settings())
        source.chosen = [*only]
        perform_run(RunRequest(task, "a test", folder, log=log), wrap(source) if wrap else source, Settings(), Stop())
        lines = read_lines(log)
        found = {(line["subject"], line["neighbour"]): line for line in lines}
        assert len(found) == len(lines)
        return found

    return perform


@pytest.fixture
def engine(run):
    engine = open_database(Settings())
    yield engine
    engine.dispose()


def _records(engine):
    with engine.connect() as connection:
        return {ends_of(each.proposal): each for each in fetch(connection, RECORDS)}


@pytest.fixture
def records(engine):
    return partial(_records, engine)
