"""The history requests, against a real MediaWiki. A page of JSON stands for an entity."""

import json

import pytest

from bot.edits.checks.stop_and_talk_pages import note_messages, read_stop_pages
from bot.edits.saving.wikibase_requests import Repository
from bot.settings import Settings
from bot.store.watch import untold
from bot.util.stopping import Stop
from bot.wiki.pages import read_revision_ids
from tests.servers.wikibase import Client, Proxy


@pytest.fixture
def repository(wikipedia, monkeypatch):
    wikipedia.add_bot_password("task", password := "0123456789abcdefghijklmnopqrstuv")
    monkeypatch.setenv("BORDERBOT_USERNAME", "Admin@task")
    monkeypatch.setenv("BORDERBOT_PASSWORD", password)
    with Proxy(wikipedia.api_url) as front:
        settings = Settings(wikis={"wikibase": front.api_url, "contact": "operator@example.org"})
        yield Repository(settings, Stop()), Client(wikipedia.api_url, "Admin@task", password), settings


def test_login_history_old_revisions_and_the_stop_page(wikipedia, repository):
    repository, person, settings = repository
    texts = [json.dumps({"number": number, "filler": "x" * 3000}) for number in range(4)]
    saved = [person.write("edit", title="Place", text=text, summary="why")["edit"] for text in texts]
    page, ids = saved[0]["pageid"], [each["newrevid"] for each in saved]
    person.write("edit", title="User:Admin/stop", text="Halt")
    wikipedia.cap_replies(5000)

    repository.log_in()

    assert list(repository.revisions(page, since=ids[2])) == [
        (ids[3], ids[2], "Admin", "why", len(texts[3]), False),
        (ids[2], ids[1], "Admin", "why", len(texts[2]), False),
    ]
    assert [each.id for each in repository.revisions(page)] == ids[::-1]
    assert {each["lastrevid"]: each["number"] for each in repository.contents(ids)} == dict(
        zip(ids, range(4), strict=True)
    )
    assert list(repository.revisions(page + 100, since=ids[2])) == []
    assert "Halt" in read_stop_pages(repository.wiki, repository.account, settings).halt.detail


def test_a_redirect_hides_no_request_to_stop_no_exclusion_and_no_message(wikipedia, repository, database):
    repository, _, settings = repository
    pages = {"User:Bot/stop": "Nowhere", "User:Bot/exclusions": "Shared list", "User talk:Bot": "User talk:Operator"}
    for title, target in pages.items():
        wikipedia.put(title, f"#REDIRECT [[{target}]]")
    wikipedia.put("Shared list", "Q42")
    wikipedia.put("User talk:Operator", "Your bot is wrong.")

    halt, excluded = read_stop_pages(repository.wiki, "Bot", settings)
    note_messages(database, repository.wiki, "Bot", settings)
    assert ("Nowhere" in halt.detail, excluded) == (True, {"Q42"})
    [latest] = read_revision_ids(repository.wiki, ["User talk:Operator"]).values()
    with database.connect() as connection:
        assert [each.revision for each in untold(connection, repository.wiki.url).values()] == [latest]


def test_hidden_revisions_protection_and_blocks(wikipedia, repository, tmp_path):
    repository, person, _ = repository
    first, second = (person.write("edit", title="Place", text=json.dumps({"n": n}))["edit"] for n in (1, 2))
    (tmp_path / "names").write_text("Rita\n")
    wikipedia.maintain("sql", f"--query=UPDATE revision SET rev_deleted = 1 WHERE rev_id = {first['newrevid']}")
    wikipedia.maintain("createAndPromote", "Rita", "a-password-that-is-long-enough")
    wikipedia.maintain("blockUsers", str(tmp_path / "names"))
    repository.log_in()

    assert [each.hidden for each in repository.revisions(first["pageid"])] == [False, True]
    assert [each["n"] for each in repository.contents([first["newrevid"], second["newrevid"]])] == [2]
    assert repository.blocked({"Rita", "Admin", "Nobody"}) == {"Rita"}
    assert repository.rights_needed(first["pageid"]) == set()
    wikipedia.maintain("protect", "--semiprotect", "Place")
    assert repository.rights_needed(first["pageid"]) == {"editsemiprotected"}
