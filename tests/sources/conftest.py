import pytest

from bot.domain.stopping import Stop
from bot.settings import Settings
from bot.sources.live.api import Wiki


@pytest.fixture
def open_wiki(live):
    return lambda server=live.wikidata, stop=None: Wiki(server.api_url, Settings(), Stop() if stop is None else stop)
