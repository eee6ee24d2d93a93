import math
import os
import shutil
import subprocess
import sys
import threading
import time
from collections import deque
from email.utils import formatdate
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.util.errors import UsageError
from bot.util.stopping import Stop, Stopped
from bot.wiki import errors, pace_and_retries
from bot.wiki.login import BotPassword, OAuth
from tests.servers.process import free_port
from tests.servers.wikibase import BOT, OAUTH, PASSWORD, faults

EXAMPLE = Path(__file__).parents[2] / "user-config.py.example"
LOG_IN = """
from bot.util.errors import Failure
from bot.util.stopping import Stop
from bot.settings import Settings
from bot.wiki.api import Wiki
try:
    print(Wiki(Settings().wikis.wikibase, Settings(), Stop()).log_in()["name"])
except Failure as failure:
    print(failure)
"""


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (faults.lost_reply, errors.NoReply),
        (faults.cut_reply, errors.NoReply),
        (faults.timeout(1), errors.NoReply),
        (faults.http_error(200), errors.NoReply),
        (faults.http_error(503), errors.NoReply),
        (faults.http_error(429, 1), errors.TooManyRequests),
        (faults.maxlag(retry_after=0), errors.ApiError),
        (faults.api_error("readonly"), errors.ApiError),
    ],
)
def test_a_call_is_sent_once_and_a_read_is_repeated(live, open_wiki, monkeypatch, fault, error):
    monkeypatch.setenv("BORDERBOT_WIKIS__TIMEOUT", "0.5")
    live.wikidata.inject(fault, times=2)
    wiki = open_wiki()
    with pytest.raises(error):
        wiki.call("wbgetentities", ids=["Q1"])
    assert len(live.wikidata.requests) == 1
    assert "missing" in wiki.read("wbgetentities", ids=["Q1"])["entities"]["Q1"]
    assert len(live.wikidata.requests) == 3


def test_an_api_error_keeps_its_particulars(live, open_wiki):
    live.wikidata.inject(faults.maxlag(7.5, retry_after=5))
    with pytest.raises(errors.ApiError) as lagged:
        open_wiki().call("query")
    assert (lagged.value.code, lagged.value.error["lag"], lagged.value.retry_after) == ("maxlag", 7.5, 5)
    live.wikidata.inject(faults.throttled)
    with pytest.raises(errors.ApiError) as throttled:
        open_wiki().call("wbeditentity", **{"assert": "bot"})
    assert "actionthrottledtext" in throttled.value.messages
    assert (live.wikidata.requests[-1].method, live.wikidata.requests[-1].params["assert"]) == ("POST", "bot")


@pytest.mark.parametrize("fault", [faults.http_error(429, 1), faults.maxlag(retry_after=1)])
def test_a_read_waits_as_long_as_it_is_told(live, open_wiki, fault):
    wiki = open_wiki()
    live.wikidata.inject(fault)
    start = time.monotonic()
    wiki.read("query")
    assert time.monotonic() - start >= 1
    assert live.wikidata.requests[0].params["maxlag"] == "30"


def test_reads_go_on_when_only_the_query_service_lags(live, open_wiki):
    live.wikidata.query_service_lag = 31_650
    wiki = open_wiki()
    for _ in range(3):
        assert "Q1" in wiki.read("wbgetentities", ids=["Q1"])["entities"]
    assert [request.params.get("maxlag") for request in live.wikidata.requests] == ["30", None, None, None]
    with pytest.raises(errors.ApiError, match="maxlag"):
        wiki.call("wbeditentity", maxlag=5)


def test_a_slow_request_is_followed_by_a_pause_on_every_wiki(live, open_wiki, monkeypatch):
    class Watched(Stop):
        def wait(self, seconds):
            waits.append(seconds)

    waits = []
    monkeypatch.setenv("BORDERBOT_WIKIS__PAUSE_AFTER_SLOW", "500")
    monkeypatch.setattr(pace_and_retries.Client, "_slow_at", -math.inf)
    live.wikidata.inject(faults.timeout(1.1))
    open_wiki(stop=Watched()).read("query")
    open_wiki(live.wikipedia, Watched()).read("query")
    assert waits[0] <= 0 < 400 < waits[1] <= 500


@given(st.lists(st.sampled_from([0, 0, 0, 0, 0, 0.1, 3, 20]), min_size=50), st.sampled_from([0.5, 1, 7.5, 20]))
def test_no_minute_has_more_reads_than_allowed(delays, per_minute):
    reads, sent, now = deque(), [], 0
    for delay in delays:
        now = max(now + delay, pace_and_retries.next_turn(reads, per_minute))
        reads.append(now)
        sent.append(now)
    assert all(later - earlier > 59.999 for earlier, later in zip(sent, sent[math.ceil(per_minute) :], strict=False))
    assert all(later - earlier > 39.999 / per_minute for earlier, later in pairwise(sent))
    assert sent[-1] <= sum(delays) + len(delays) * 60 / (int(per_minute) or per_minute)


def test_retry_after_may_be_a_date_or_nonsense():
    assert errors.seconds_to_wait(formatdate(time.time() + 100, usegmt=True)) == pytest.approx(100, abs=5)
    assert errors.seconds_to_wait("soon") is None


@pytest.mark.parametrize(
    ("fault", "requests"), [(faults.http_error(503), 5), (faults.http_error(404), 1), (faults.http_error(429, 9000), 1)]
)
def test_a_read_gives_up(live, open_wiki, fault, requests):
    live.wikidata.inject(fault, times=None)
    with pytest.raises(errors.ServiceError, match="HTTP status"):
        open_wiki().read("query")
    assert len(live.wikidata.requests) == requests


def test_an_unreachable_wiki_is_named_without_waiting(open_wiki, caplog):
    url = f"http://127.0.0.1:{free_port()}/w/api.php"
    with pytest.raises(errors.Unreachable, match=rf"^{url} cannot be reached \(Connection refused\)$"):
        open_wiki(SimpleNamespace(api_url=url)).read("query")
    assert "trying again" not in caplog.text


@pytest.mark.parametrize("fault", [faults.http_error(429, 500), faults.timeout(30)])
def test_a_stop_ends_the_waiting(live, open_wiki, monkeypatch, fault):
    monkeypatch.setattr(pace_and_retries, "GRACE", 0.1)
    live.wikidata.inject(fault)
    stop = Stop()
    threading.Timer(0.3, stop.request).start()
    with pytest.raises(Stopped):
        open_wiki(stop=stop).read("query")


def test_no_request_without_a_contact(open_wiki, monkeypatch):
    monkeypatch.delenv("BORDERBOT_WIKIS__CONTACT")
    with pytest.raises(UsageError, match="BORDERBOT_WIKIS__CONTACT"):
        open_wiki()


def test_any_contact_fits_into_the_header(live, open_wiki, monkeypatch):
    monkeypatch.setenv("BORDERBOT_WIKIS__CONTACT", "https://example.org/User:Ж{x}\nX-Other: 1")
    open_wiki().call("query")
    assert "(https://example.org/User%3A%D0%96%7Bx%7D X-Other: 1)" in live.user_agents()[0]


def test_a_bot_password_logs_in_to_a_real_mediawiki(live, open_wiki):
    live.wikipedia.add_bot_password("task", "a" * 32)
    wiki, other = open_wiki(live.wikipedia), open_wiki(live.wikipedia)
    with pytest.raises(errors.LoginFailed, match="Admin@task") as refused:
        wiki.log_in(BotPassword("Admin@task", "b" * 32))
    assert "bbb" not in str(refused.value)
    assert wiki.log_in(BotPassword("Admin@task", "a" * 32))["name"] == "Admin"
    saved = wiki.call("edit", title="Ærø", text="a|b & c", token=wiki.token(), **{"assert": "user"})
    assert saved["edit"]["result"] == "Success"
    with pytest.raises(errors.ApiError, match="assertuserfailed"):
        other.call("query", **{"assert": "user"})


def test_oauth_signs_the_requests(open_wiki):
    assert open_wiki().log_in(OAuth(OAUTH))["name"] == "Borderbot"
    with pytest.raises(errors.LoginFailed):
        open_wiki().log_in(OAuth(("a", "b", "c", "d")))


@pytest.fixture
def log_in(live, tmp_path):
    """In a process of its own, because pywikibot reads its configuration once."""

    def run(script=LOG_IN, **env):
        (user := tmp_path / "user").mkdir()
        before = sorted(Path().iterdir())
        env = {name: value for name, value in os.environ.items() if name != "PYWIKIBOT_DIR"} | env | {"HOME": str(user)}
        done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True, input="")
        assert (sorted(Path().iterdir()), list(user.iterdir()), done.stderr) == (before, [], "")
        return done.stdout.strip()

    return run


def test_login_from_the_environment(log_in):
    assert log_in(BORDERBOT_USERNAME=BOT, BORDERBOT_PASSWORD=PASSWORD) == "Borderbot"


def test_oauth_from_the_environment(log_in):
    assert log_in(BORDERBOT_OAUTH=" ".join(OAUTH)) == "Borderbot"


@pytest.mark.parametrize("place", ["home", "PYWIKIBOT_DIR", "clone"])
def test_the_example_works_with_a_bot_password(log_in, settings, place):
    folder = settings.folder() if place == "home" else Path()
    if place == "clone":  # `python -c` runs the copy in the current folder
        shutil.copytree(EXAMPLE.with_name("bot"), "bot")
    (folder / "user-config.py").write_text(EXAMPLE.read_text().replace("ExampleBot", "Borderbot"))
    (folder / "user-password.py").write_text(f'("Borderbot", BotPassword("task", "{PASSWORD}"))\n')
    assert log_in(**{place: "."} if place == "PYWIKIBOT_DIR" else {}) == "Borderbot"


def test_a_file_that_merely_lies_in_the_current_folder_is_not_run(log_in):
    Path("user-config.py").write_text("open('ran', 'w')")
    assert "user-config.py in the current folder was not run" in log_in()


def test_a_stray_config_yaml_neither_gets_the_password_nor_names_a_home(log_in, live, monkeypatch):
    monkeypatch.delenv("BORDERBOT_WIKIS__WIKIBASE")
    monkeypatch.delenv("BORDERBOT_HOME")
    Path("config.yaml").write_text(f"home: .\nwikis: {{wikibase: '{live.wikidata.api_url}'}}")
    Path("pywikibot").mkdir()
    for path in ("user-config.py", "pywikibot/user-config.py"):
        Path(path).write_text("open('ran', 'w')")
    script = "from bot.settings.loading import load_settings\n" + LOG_IN.replace("Settings()", "load_settings()")
    assert "--config" in log_in(script, BORDERBOT_USERNAME=BOT, BORDERBOT_PASSWORD=PASSWORD)
    assert not live.wikidata.requests


def test_wikidatas_password_is_not_handed_to_another_wiki(log_in, settings):
    (settings.folder() / "user-config.py").write_text(EXAMPLE.read_text())
    (settings.folder() / "user-password.py").write_text(f'("ExampleBot", BotPassword("task", "{PASSWORD}"))\n')
    choose = LOG_IN.replace('log_in()["name"]', "configured_login()")  # which sends nothing
    assert "sent to Wikidata only" in log_in(choose, BORDERBOT_WIKIS__WIKIBASE="https://wikibase.invalid/w/api.php")


def test_the_example_works_with_oauth(log_in, settings, live):
    text = EXAMPLE.read_text().replace("# authenticate", "authenticate")
    text = text.replace("www.wikidata.org", urlsplit(live.wikidata.url).netloc)
    for blank, key in zip(["consumer token", "consumer secret", "access token", "access secret"], OAUTH, strict=True):
        text = text.replace(blank, key)
    (settings.folder() / "user-config.py").write_text(text)
    assert log_in() == "Borderbot"


@pytest.mark.parametrize(
    ("user_config", "message"),
    [
        ("", "no login is set up"),
        ("usernames['wikidata']['*'] = 'Borderbot'", "no password is set up for Borderbot"),
        (EXAMPLE.read_text(), "user-password.py does not exist"),
        ("\nauthenticate['host'] = (hunter2,)", "user-config.py, line 2: NameError"),
        ("\nauthenticate['host'] = ('hunter2", "user-config.py, line 2: SyntaxError"),
    ],
)
def test_a_missing_login_is_explained_and_never_asked_for(log_in, settings, user_config, message):
    (settings.folder() / "user-config.py").write_text(user_config)
    said = log_in()
    assert message in said
    assert "hunter2" not in said
