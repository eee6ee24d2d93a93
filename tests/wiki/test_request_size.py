import random

import pytest

from bot.wiki.pace_and_retries import RequestSize
from tests.servers.wikibase import faults
from tests.sources.world import entity


@pytest.mark.parametrize(
    ("start", "each", "most"), [(0.1, 0.002, 1), (0.15, 0.03, 0.4), (0.3, 0.02, 0.6), (1.5, 0, 1.15), (0.2, 0.2, 1.1)]
)
def test_the_time_for_many_names_against_always_asking_for_fifty(start, each, most):
    def seconds(*, adapting):
        request, chance, left, total = RequestSize(50), random.Random(1), 100_000, 0
        while left > 0:
            served = (start + each * request.size) * chance.lognormvariate(0, 0.2)
            left, total = left - request.size, total + max(served, 1 / 3) + 5 * (served > 1)
            if adapting:
                request.took(served)
        return total

    assert seconds(adapting=True) <= most * seconds(adapting=False)


def test_after_a_slow_reply_a_request_names_fewer(live, open_source, monkeypatch):
    monkeypatch.setenv("BORDERBOT_WIKIS__PAUSE_AFTER_SLOW", "0.01")
    ids = [f"Q{number}" for number in range(1, 81)]
    live.add(*map(entity, ids))
    live.wikidata.inject(faults.timeout(1.1))
    assert [item.id for item in open_source().items(ids).values()] == ids
    assert [len(request.params["ids"].split("|")) for request in live.wikidata.requests] == [50, 25, 5]
