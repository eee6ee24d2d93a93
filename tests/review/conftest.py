from functools import partial

import pytest

from bot.review.web.app import create_app
from bot.settings import Settings
from bot.store.database import open_database
from tests.edits.conftest import operator, site, wiki
from tests.factories import WIKI
from tests.review.chromium import chromium
from tests.review.visitors import Visitors

__all__ = ["operator", "site", "wiki"]


@pytest.fixture
def settings(home, monkeypatch):
    """The wiki is the one that the factories' proposals come from."""
    monkeypatch.setenv("BORDERBOT_WIKIS__WIKIBASE", WIKI)
    monkeypatch.setenv("BORDERBOT_WIKIS__WIKIPEDIAS", '["en", "de"]')  # for links; the pages fetch nothing
    return Settings()


@pytest.fixture
def engine(settings):
    """The database in the home, which the commands use too."""
    engine = open_database(settings)
    yield engine
    engine.dispose()


@pytest.fixture
def client(settings):
    return create_app(settings, public=False).test_client()


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visitors(browser, settings):
    """A script error or a breach of the content policy fails the test."""
    with Visitors(browser, settings) as visitors:
        yield visitors
    assert not visitors.errors


@pytest.fixture(params=[0.25, 1.5], ids="{} s".format)
def slow_visit(visitors, request):
    """Opens the page through a proxy that adds this much to each round trip."""
    return partial(visitors.visit, delay=request.param)
