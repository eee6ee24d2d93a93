"""The short version of benchmarks/chaos.py."""

import pytest

from bot.settings import Settings
from bot.store.database import open_database
from tests.edits.chaos import Chaos
from tests.edits.operator import Operator


@pytest.mark.slow
def test_every_proposal_is_saved_once_or_accounted_for_and_nothing_is_lost(site, operator):
    chaos = Chaos(site, operator, seed=1, kill_rate=0.06)
    chaos.set_up(40)

    chaos.run()

    assert list(chaos.findings()) == []
    assert chaos.events.total() >= 10


def test_the_same_with_two_appliers_on_mariadb(site, mariadb_url, monkeypatch):
    monkeypatch.setenv("BORDERBOT_DATABASE", str(mariadb_url))
    chaos = Chaos(site, Operator(open_database(Settings()), site.front.api_url), seed=2, kill_rate=0.08)
    chaos.set_up(20)

    chaos.run(appliers=2)

    assert list(chaos.findings()) == []
