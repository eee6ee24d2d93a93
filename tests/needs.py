"""Which tests `make test` leaves to `make test-all`: those that need a program from Debian's packages.

A test is marked `system` by the fixtures that it uses, or that one of its parameters names.
"""

import pytest

from tests.servers import process

SYSTEM_FIXTURES = {"wiki_farm", "live", "mariadb", "browser"}


def pytest_configure(config):
    config.addinivalue_line("markers", "system: needs MediaWiki, MariaDB or Chromium")


def pytest_itemcollected(item):
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    if SYSTEM_FIXTURES & {*item.fixturenames, *(each for each in parameters if isinstance(each, str))}:
        item.add_marker("system")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """So that a test that lacks the mark fails on every machine, and not just on those without the program."""
    process.programs_allowed = bool(item.get_closest_marker("system"))


def pytest_terminal_summary(terminalreporter, config):
    if config.option.markexpr == "not system":
        terminalreporter.write_line("The tests with MediaWiki, MariaDB or Chromium were left out: see `make test-all`.")
