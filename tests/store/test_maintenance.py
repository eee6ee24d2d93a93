import os
from datetime import timedelta

import pytest
import sqlalchemy as sa

from bot.domain.proposals import State, TaskName
from bot.pipeline.log import new_log
from bot.pipeline.pruning import prune
from bot.settings import Settings
from bot.store.database import open_database, writing
from bot.store.findings import last_results
from bot.store.runs import Run, discard
from bot.store.schema import now, runs
from bot.store.write_policy import Policy
from bot.util.errors import UsageError
from tests.factories import WIKI, proposal, set_state, store
from tests.review.samples import records, states
from tests.store.steps import contents


def test_a_discarded_run_leaves_decisions_and_what_other_runs_proposed(database):
    store(database, [proposal("Q10"), proposal("Q11")])
    second = [proposal("Q10"), proposal("Q11", directions=["east"]), *map(proposal, ["Q12", "Q13", "Q14", "Q15"])]
    *_, approved, rejected = store(database, second)
    store(database, [proposal("Q12")])
    set_state(database, approved, State.APPROVED, reviewer="Ada")
    set_state(database, rejected, State.REJECTED, reviewer="Ada")

    assert discard(database, 2) == (2, 2, 2)
    assert states(database) == ["open", "withdrawn", "open", "withdrawn", "approved", "rejected"]
    assert last_results(database, "Q13", Policy.of(Settings())) is None
    assert discard(database, 3).withdrawn == 1
    store(database, second)
    assert states(database) == ["open"] * 4 + ["approved", "rejected"]


def test_an_unknown_or_running_run_is_not_discarded(database):
    for run, cause in (9, "no run 9"), (Run(database, TaskName.BORDERS, WIKI).id, "still running"):
        with pytest.raises(UsageError, match=cause):
            discard(database, run)


def test_pruning_takes_only_old_logs_and_the_old_runs_that_nothing_rests_on(database, settings):
    for subject in "Q10", "Q11", "Q10", "Q10", "Q10":
        stored = store(database, [proposal(subject)])
    set_state(database, stored[0], State.REJECTED, reviewer="Ada")
    with writing(database) as connection:
        connection.execute(runs.update().where(runs.c.id != 4).values(seen=now() - timedelta(days=31)))
    old, new, named = new_log(settings, "borders"), new_log(settings, "borders"), settings.folder("logs") / "mine.jsonl"
    for path in old, new, named:
        path.touch()
        os.utime(path, None if path is new else (0, 0))
    before = contents(database)

    prune(database, settings)
    assert (contents(database), old.exists()) == (before, True)

    prune(database, Settings(keep_days=30))
    after = contents(database)
    assert {run.id for run in after["runs"]} == {2, 4, 5}
    assert {name for name in after if after[name] != before[name]} == {"runs", "sightings"}
    assert set(settings.folder("logs").iterdir()) == {new, named}


def test_the_commands_back_up_restore_and_discard(borderbot, settings, tmp_path):
    stored = store(open_database(settings), [proposal()])
    assert "Proposals: 1." in borderbot("backup", tmp_path / "backup.db").stdout
    other = {"BORDERBOT_DATABASE": f"sqlite:///{tmp_path}/other.db"}
    borderbot("restore", tmp_path / "backup.db", env=other)
    assert "withdrawn: 1" in borderbot("discard", 1).stdout
    assert records(sa.create_engine(other["BORDERBOT_DATABASE"])) == stored
