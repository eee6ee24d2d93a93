import pytest

from bot.scope.options import Scope
from bot.settings import Settings
from bot.sources import live_or_snapshot
from bot.sources.base import Wanted
from bot.util.stopping import Stop
from bot.wiki.api import Wiki


@pytest.fixture
def open_wiki(live):
    return lambda server=live.wikidata, stop=None: Wiki(server.api_url, Settings(), Stop() if stop is None else stop)


@pytest.fixture
def open_source(live):
    return lambda **scope: live_or_snapshot.open_source(
        Scope(**scope), Wanted.BORDERS_WITHOUT_DIRECTION, None, Settings(), Stop()
    )


@pytest.fixture
def next_run(live, open_source):
    """A source as a new process has it, and no requests so far."""
    opened = []

    def start(*, beside_the_last=False, **scope):
        while opened and not beside_the_last:
            opened.pop()._cache._file.close()
        del live.wikidata.requests[:]
        live.wikipedia.forget_requests()
        live.commons.forget_requests()
        opened.append(open_source(**scope))
        return opened[-1]

    return start
