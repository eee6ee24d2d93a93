import os
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from bot.review.web.app import create_app
from bot.settings import Settings
from bot.store import reviewers
from bot.store.database import writing
from tests.command import BORDERBOT
from tests.factories import store
from tests.review.samples import JSON, parse, post, records, states, text_of, waiting
from tests.servers.oauth import CLIENT_ID, CLIENT_SECRET, Provider, account
from tests.servers.process import ServerProcess, free_port
from tests.servers.proxy import proxy, served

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


def test_logging_out_frees_the_cards(provider, client):
    other = create_app(Settings(), public=True).test_client()
    for visitor in (client, other):
        visitor.get(callback_for(visitor))
        visitor.get("/")
    assert other.get("/index.json").json["card"] is None
    post(client, "/logout", headers={})
    assert other.get("/index.json").json["card"]["id"] == 1


def test_the_oauth_client_sends_the_operators_contact(provider, client):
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


def test_after_a_login_has_expired_the_notice_leads_back_to_what_was_typed(engine, client, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(reviewers, "LOGIN_LASTS", timedelta(0))
        client.get(callback_for(client))
    reply = post(client, "/reject", {}, seen="1.1", reason="a river & <b>", rose="east", direction="east")
    assert (reply.status_code, "was not recorded" in reply.text, states(engine)) == (403, True, ["open", "open"])

    login = parse(reply.text).find(".//p[@id='failure']/a").get("href")
    card = parse(client.get(callback_for(client, login), follow_redirects=True).text)
    assert card.find(".//input[@name='reason']").get("value") == "a river & <b>"
    assert text_of(card.find(".//h1")) == "Brill 1 lies east of Arden 1"


def test_logging_out_ends_the_login_for_every_copy_of_the_cookie(engine, client):
    client.get(callback_for(client))
    assert post(client, "/approve", {}, seen="1.1").status_code == 303
    copy = client.get_cookie("borderbot").value
    post(client, "/logout")
    client.set_cookie("borderbot", copy)  # as a thief would, or a slow reply in another tab
    assert post(client, "/approve", seen="2.1").status_code == 403
    assert states(engine) == ["approved", "open"]


def test_a_wrong_client_secret_is_the_operators_fault_and_is_logged(provider, monkeypatch, caplog):
    monkeypatch.setenv("BORDERBOT_REVIEW__CLIENT_SECRET", "mistyped")
    client = create_app(Settings(), public=True).test_client()
    reply = client.get(callback_for(client))
    assert (reply.status_code, "declined" in reply.text, "tell the operator" in reply.text) == (502, False, True)
    assert "invalid_client" in caplog.text
    assert "review.client_secret" in caplog.text
    assert "mistyped" not in caplog.text


@pytest.mark.parametrize("forwarded", ["/tools/bot", ""], ids=["with the path", "with the path cut off"])
def test_the_page_can_live_under_a_path(engine, provider, monkeypatch, forwarded):
    monkeypatch.setenv("BORDERBOT_REVIEW__URL", "http://localhost/tools/bot/")
    client = create_app(Settings(), public=True).test_client()
    log_in = parse(client.get(f"{forwarded}/queue?q=a").text).find(".//div[@class='account']/a").get("href")
    assert log_in.startswith("/tools/bot/login?back=/tools/bot/queue")
    callback = callback_for(client, f"{forwarded}/login")
    assert client.get(callback.replace("/tools/bot", forwarded)).location == "/tools/bot/"
    page = parse(client.get(f"{forwarded}/").text)
    addresses = [each.get(name) for each in page.iter() for name in ("href", "src", "action", "formaction")]
    assert {address[:11] for address in addresses if address and address[0] == "/"} == {"/tools/bot/"}
    assert page.find(".//form[@id='decide']") is not None
    assert client.get("/healthz").status_code == 200


def test_behind_an_https_proxy_a_browser_logs_in_and_decides(engine, provider, visitors, monkeypatch):
    port = free_port()
    monkeypatch.setenv("BORDERBOT_REVIEW__URL", f"https://127.0.0.1:{port}/review")
    backend = visitors.enter_context(served(create_app(Settings(), public=True)))
    url = visitors.enter_context(served(proxy(backend), port, ssl_context="adhoc"))
    ada = visitors.open(url, "/review/", ignore_https_errors=True)
    ada.page.get_by_role("link", name="Log in to decide").click()
    expect(ada.button("Log out")).to_be_visible()
    expect(ada.read().press("a").last).to_contain_text("Approved: Brill 1")
    assert (ada.page.url, records(engine)[0].reviewer) == (f"{url}/review/?after=1", "Ada")
    assert [cookie["secure"] for cookie in ada.page.context.cookies() if cookie["name"] == "borderbot"] == [True]

    with writing(engine) as connection:
        connection.execute(reviewers.logins.delete())
    ada.read().press("w", "n", "o", "Enter")
    ada.warnings.get_by_role("link", name="Log in and go back to it").click()
    expect(ada.page.locator("#note")).to_have_value("no")
    ada.read().press("r").answered()
    assert states(engine) == ["approved", "rejected"]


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
