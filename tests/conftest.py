import gc
import itertools
import os

import hypothesis
import pytest

from bot.borders.model_check import Checker
from bot.settings import OWN_MODEL, Model, Settings
from bot.store.database import connect
from bot.text.nli import Entailment
from tests import command, speed_ups

pytest_plugins = ["tests.needs", "tests.servers.fixtures"]

hypothesis.settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
hypothesis.settings.load_profile("seeded")

speed_ups.turn_on()
# The servers on loopback need no proxy, and looking for one slows every request.
os.environ["no_proxy"] = "127.0.0.1," + os.environ.get("no_proxy", os.environ.get("NO_PROXY", ""))
_numbers = itertools.count()


def pytest_collection_finish(session):
    if not session.config.option.collectonly and any("borderbot" in item.fixturenames for item in session.items):
        command.start_forking()
    gc.freeze()  # the collector need not look through all modules and tests again and again


@pytest.fixture
def tmp_path(tmp_path_factory):
    """pytest's own lists all earlier folders to name a new one, which is slow once there are thousands."""
    return tmp_path_factory.mktemp(f"test{next(_numbers)}", numbered=False)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own home, an empty current folder, and none of the developer's settings."""
    for name in os.environ:
        if name.startswith(("BORDERBOT_", "TOOL_")) and not name.startswith("BORDERBOT_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("BORDERBOT_HOME", str(tmp_path / "home"))
    (tmp_path / "cwd").mkdir()
    monkeypatch.chdir(tmp_path / "cwd")
    return tmp_path / "home"


@pytest.fixture
def settings(home):
    return Settings()


@pytest.fixture(scope="session")
def entailment():
    """Our own model, loaded once."""
    return Entailment(OWN_MODEL)


@pytest.fixture(scope="session")
def general_entailment():
    """A model that transformers runs."""
    return Entailment("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli")


@pytest.fixture(scope="session")
def checker():
    """The check, with the real model."""
    return Checker(Model())


@pytest.fixture
def borderbot():
    """Runs the command as a process and checks its exit status. With `installed=True` that is no fork."""

    def run(*arguments, status=0, env=None, **options):
        done = command.run([*map(str, arguments)], os.environ | (env or {}), **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture(params=["sqlite", "mariadb"])
def database(request, tmp_path):
    """An engine on an empty, migrated database of each kind."""
    if request.param == "sqlite":
        engine = connect(f"sqlite:///{tmp_path}/test.db")
    else:
        engine = connect(request.getfixturevalue("mariadb").new_migrated_database())
    yield engine
    engine.dispose()
