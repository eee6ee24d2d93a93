import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
import requests

from bot.review.app import create_app
from bot.review.login import SESSION_SECONDS
from bot.settings import Settings
from tests.conftest import BORDERBOT
from tests.factories import store
from tests.review.samples import JSON, post, records, states, waiting
from tests.servers.oauth import CLIENT_ID, CLIENT_SECRET, Provider, account
from tests.servers.process import ServerProcess, free_port

CONTACT = "operator@example.org"
GUNICORN = [sys.executable, "-m", "gunicorn", "bot.review.wsgi:app"]


@pytest.fixture
def provider(engine, monkeypatch):
    provider = Provider()
    login = {"URL": "http://localhost", "CLIENT_ID": CLIENT_ID, "CLIENT_SECRET": CLIENT_SECRET, "SECRET_KEY": "k" * 32}
    for name, value in login.items():
        monkeypatch.setenv(f"BORDERBOT_REVIEW__{name}", value)
    monkeypatch.setenv("BORDERBOT_WIKIS__WIKIBASE", provider.url.replace("rest.php", "api.php"))
    monkeypatch.setenv("BORDERBOT_WIKIS__CONTACT", CONTACT)
    store(engine, waiting(2))
    yield provider
    provider.stop()


@pytest.fixture
def client(provider):
    return create_app(Settings(), public=True).test_client()


def callback_for(client, start="/login"):
    return requests.get(client.get(start).location, allow_redirects=False, timeout=10).headers["Location"]


def test_anyone_may_read_but_only_an_account_decides(engine, client):
    assert "Log in to decide" in client.get("/").text
    assert "Brill 2" in client.get("/queue").text
    assert post(client, "/approve", seen="1.1").status_code == 403

    assert client.get(callback_for(client, "/login?back=/queue")).location == "/queue"
    assert post(client, "/approve", seen="1.1").status_code == 200
    assert records(engine)[0].reviewer == "Ada"

    post(client, "/logout")
    assert post(client, "/approve", seen="2.1").status_code == 403


def test_pitfall_12_the_oauth_client_sends_the_operators_contact(provider, client):
    client.get(callback_for(client))
    assert provider.agents.keys() == {"access_token", "profile"}
    assert all(agent.startswith("borderbot/") and CONTACT in agent for agent in provider.agents.values())


@pytest.mark.parametrize(
    ("profile", "cause"),
    [
        (account(blocked=True), "blocked"),
        ({"sub": "17", "blocked": True}, "blocked"),
        (account("~2027-12345-6", ("*", "temp", "autoconfirmed")), "temporary"),
        (account(groups=("*", "user")), "group autoconfirmed"),
    ],
)
def test_accounts_that_may_not_decide(engine, provider, client, profile, cause):
    provider.profile = profile
    client.get(callback_for(client))
    reply = post(client, "/approve", seen="1.1")
    assert (reply.status_code, cause in reply.json["message"]) == (403, True)
    assert cause in client.get("/").text
    assert states(engine) == ["open", "open"]


def test_a_wrong_state_logs_nobody_in(provider, client):
    callback = callback_for(client)
    stranger = client.application.test_client()
    for visitor, url in (
        (client, callback.replace("state=", "state=x")),
        (client, callback.partition("&state")[0]),
        (client, "/oauth/callback?error=access_denied"),
        (stranger, callback),
    ):
        assert visitor.get(url).status_code == 400
        assert visitor.get("/index.json").json["reviewer"] is None
    assert not provider.agents


def test_a_failing_provider_logs_nobody_in(provider, client):
    provider.broken = True
    assert client.get(callback_for(client)).status_code == 502
    assert client.get("/index.json").json["reviewer"] is None


def test_a_login_expires(client):
    client.get(callback_for(client))
    with client.session_transaction() as session:
        assert session["account"]["until"] <= time.time() + SESSION_SECONDS
        session["account"] = session["account"] | {"until": time.time() - 1}
    assert post(client, "/approve", seen="1.1").status_code == 403


def test_a_bar_takes_effect_in_a_running_session(engine, provider, client, borderbot):
    provider.profile = account("Eve Example")
    client.get(callback_for(client))
    post(client, "/approve", seen="1.1")
    assert "Decisions withdrawn: 1." in borderbot("bar", "User:eve_Example").stdout
    assert "barred Eve Example" in post(client, "/approve", seen="2.1").json["message"]
    assert states(engine) == ["open", "open"]
    borderbot("bar", "Eve Example", "--lift")
    assert post(client, "/approve", seen="2.1").status_code == 200


def test_without_a_login_it_does_not_start_for_others(borderbot):
    assert "review.secret_key" in borderbot("review", "--host", "0.0.0.0", status=2).stderr
    done = subprocess.run([*GUNICORN, "-b", f"127.0.0.1:{free_port()}"], capture_output=True, text=True, timeout=60)
    assert done.returncode != 0
    assert "needs OAuth login" in done.stderr


@pytest.mark.parametrize(
    "command", [[*GUNICORN, "-w", "2", "-b", "127.0.0.1:{}"], [BORDERBOT, "review", "--port", "{}"]]
)
def test_it_runs_under_gunicorn(engine, provider, tmp_path, command):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    environment = os.environ | {"BORDERBOT_REVIEW__URL": url}
    server = ServerProcess([part.format(port) for part in command], port, tmp_path / "log", environment)
    try:
        assert requests.get(f"{url}/healthz", timeout=30).headers["Server"] == "gunicorn"
        with requests.Session() as visitor:
            visitor.get(f"{url}/login")
            token = visitor.get(f"{url}/index.json").json()["token"]
            visitor.post(f"{url}/reject", {"token": token, "seen": "1.1"}, headers=JSON).raise_for_status()
    finally:
        server.stop()
    assert records(engine)[0].reviewer == "Ada"
    assert not list(Path().iterdir())
