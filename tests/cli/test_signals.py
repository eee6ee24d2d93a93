"""How a run ends on a signal, and what `status` says of it."""

import signal
import subprocess
import time

import pytest

from bot.store.database import open_database
from bot.store.statistics import read_status
from bot.store.write_policy import Policy
from tests.command import BORDERBOT
from tests.snapshots import kelmar


@pytest.mark.parametrize(
    ("number", "status", "state"), [(signal.SIGTERM, 1, "stopped"), (signal.SIGKILL, -9, "crashed")]
)
def test_a_signal_before_the_scores_are_in_ends_the_run(settings, tmp_path, number, status, state):
    engine = open_database(settings)

    def states():
        return [run.state for run in read_status(engine, Policy.of(settings), 1).runs]

    with subprocess.Popen([BORDERBOT, "run", "--snapshot", kelmar(tmp_path / "snapshot")]) as process:
        while not states() and process.poll() is None:
            time.sleep(0.05)
        assert states() == ["running"]
        process.send_signal(number)

    assert (process.returncode, states()) == (status, [state])
    engine.dispose()
