"""Fixtures of the store's tests."""

import pytest

from bot.store.database import connect
from tests.store.old_homes import old_file, old_mariadb


@pytest.fixture(params=["sqlite", "mariadb"])
def opened(request, tmp_path):
    def open_home(wiki=None, form="0003"):
        path = old_file(tmp_path / "borderbot.db", wiki, form)
        is_sqlite = request.param == "sqlite"
        return connect(
            f"sqlite:///{path}" if is_sqlite else old_mariadb(path, request.getfixturevalue("mariadb_url"), form)
        )

    return open_home
