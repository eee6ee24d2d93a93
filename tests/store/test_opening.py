"""Database addresses and files as users really have them."""

import shutil

import pytest

from bot.settings import Settings
from bot.store.database import check_pages, connect, database_url, open_database
from bot.util.errors import Failure, UsageError
from tests.factories import proposal, store
from tests.review.samples import records, states, waiting


def test_a_password_may_hold_an_at_sign_and_no_part_of_it_is_shown():
    url = database_url(Settings(database="mysql://s1:he@d/t@il@127.0.0.1:9/name"))
    assert (url.password, url.host, url.database) == ("he@d/t@il", "127.0.0.1", "name")
    with pytest.raises(Failure, match="cannot open the database") as failure:
        connect(url)
    assert "@il" not in str(failure.value)


@pytest.mark.parametrize("option", ["sslmode=require", "connect_timeout=soon"])
def test_an_option_that_the_driver_does_not_take_is_named(option):
    with pytest.raises(UsageError, match=r"not understood \(.*(sslmode|soon).*ssl_ca"):
        connect(database_url(Settings(database=f"mysql://s1:x@127.0.0.1:9/name?{option}")))


def test_after_a_clean_end_the_one_file_holds_everything(borderbot, settings, tmp_path):
    engine = open_database(settings)
    store(engine, [proposal()])
    engine.dispose()
    borderbot("discard", 1)
    copy = connect(f"sqlite:///{shutil.copy(settings.folder() / 'borderbot.db', tmp_path)}")
    assert [path.name for path in settings.folder().glob("borderbot.db*")] == ["borderbot.db"]
    assert states(copy) == ["withdrawn"]


@pytest.mark.parametrize("kept", [0, 0.02, 0.5])
def test_damaged_pages_get_a_message(settings, kept):
    engine, path = open_database(settings), settings.folder() / "borderbot.db"
    store(engine, waiting(500))
    engine.dispose()
    whole = path.read_bytes()
    path.write_bytes(whole[: int(len(whole) * kept)].ljust(len(whole), b"\xa5"))
    for read in (records, check_pages):
        with pytest.raises(Failure, match="is damaged"):
            read(open_database(settings))
