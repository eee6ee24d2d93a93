"""Which tests `make test` leaves to `make test-all`.

A test gets a mark from the fixtures that it uses or that one of its parameters names, or it is marked by hand.
"""

import pytest

from tests.servers import process

MARKS = {
    "system": "needs MediaWiki, MariaDB or Chromium",
    "slow": "is slow: other models, downloads, lack of memory, training, the walk-through, long random sequences",
}
MARKING_FIXTURES = {"system": {"wiki_farm", "live", "mariadb", "browser"}, "slow": {"general_entailment"}}


def pytest_configure(config):
    for name, meaning in MARKS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")


def pytest_itemcollected(item):
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    used = {*item.fixturenames, *(each for each in parameters if isinstance(each, str))}
    for mark, fixtures in MARKING_FIXTURES.items():
        if fixtures & used:
            item.add_marker(mark)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """So that a test that lacks the mark fails on every machine, and not just on those without the program."""
    process.programs_allowed = bool(item.get_closest_marker("system"))


def pytest_terminal_summary(terminalreporter, config):
    for name, meaning in MARKS.items():
        if f"not {name}" in config.option.markexpr:
            terminalreporter.write_line(f"Left to `make test-all`: each test that {meaning}.")
