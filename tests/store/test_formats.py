"""A home that release 0.1.0 left behind opens whole. Every later migration must keep these tests passing.

home_0003 was made by that release's own commands against the stand-in wikis, and must not be edited or made anew. It
has the SQLite file as text, a filled-in sheet, and the revisions of both wikis. Arden's two borders were written, and
a person removed one again. `apply` was killed after the wiki had saved Dray's border. Of Fenn's borders one is
corrected, one rejected and one undecided. Eve is barred.
"""

import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest
import sqlalchemy as sa

from bot.domain.errors import UsageError
from bot.domain.gate import MIRROR_VETOED
from bot.exchange.decisions import import_decisions
from bot.settings import Settings
from bot.store.database import connect
from bot.store.maintenance import back_up, restore
from bot.store.migrations import migrate
from bot.store.policy import OLDER_READER, Policy
from bot.store.reports import read_status
from bot.store.schema import metadata
from tests.edits.operator import Operator
from tests.factories import proposal, store
from tests.review.samples import records
from tests.servers.wikibase import BOT, PASSWORD, Wikibase

HOME = Path(__file__).parent / "home_0003"
WIKI = "http://127.0.0.1:45677/w/api.php"
FIRST_BATCH, KILLED_BATCH = "13734afe91f6", "c340855137f3"


def old_file(path, wiki=WIKI):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((HOME / "borderbot.sql").read_text("utf-8").replace(WIKI, wiki))
    return path


def old_mariadb(path, url):
    """The same rows in a MariaDB of format 0003."""
    engine, old, schema = sa.create_engine(url), sa.create_engine(f"sqlite:///{path}"), sa.MetaData()
    migrate(engine, "0003")
    schema.reflect(old)
    with old.connect() as source, engine.begin() as target:
        for table in schema.sorted_tables:
            if table.name != "alembic_version" and (rows := source.execute(table.select()).mappings().all()):
                target.execute(table.insert(), rows)
    engine.dispose()
    return url


@pytest.fixture(params=["sqlite", "mariadb"])
def opened(request, tmp_path):
    def open_home(wiki=WIKI):
        path = old_file(tmp_path / "borderbot.db", wiki)
        is_sqlite = request.param == "sqlite"
        return connect(f"sqlite:///{path}" if is_sqlite else old_mariadb(path, request.getfixturevalue("mariadb_url")))

    return open_home


@pytest.fixture
def wikibase(monkeypatch):
    with Wikibase() as wikibase, Wikibase() as wikipedia:
        for wiki, name in (wikibase, "wikibase"), (wikipedia, "wikipedia"):
            for saved in map(json.loads, (HOME / f"{name}.jsonl").read_text("utf-8").splitlines()):
                wiki.save(saved["title"], saved["content"], saved["user"], saved["comment"], saved["revid"])
                wiki.page(saved["title"]).wikibase_item = saved["item"]
                if "datatype" in saved["content"]:
                    wiki.datatypes[saved["title"]] = saved["content"]["datatype"]
        wikis = {"wikibase": wikibase.api_url, "wikipedias": {"enwiki": wikipedia.api_url}, "contact": "a@example.org"}
        values = {"WIKIS": json.dumps(wikis), "USERNAME": BOT, "PASSWORD": PASSWORD, "EDITING__PER_MINUTE": "60000"}
        for name, value in values.items():
            monkeypatch.setenv(f"BORDERBOT_{name}", value)
        yield wikibase


def contents(engine):
    with engine.connect() as connection:
        return {table.name: set(connection.execute(table.select())) for table in metadata.sorted_tables}


def test_decisions_edits_and_evidence_are_all_there(opened):
    engine, policy = opened(), Policy.of(Settings(wikis={"wikibase": WIKI}))
    found = {record.proposal.claim(record.directions): record for record in records(engine)}
    assert {claim: (policy.status(record), record.reviewer) for claim, record in found.items()} == {
        "Brill lies north of Arden": ("written", None),
        "Corvia lies east of Arden": ("reverted", None),
        "Brill lies south of Dray": ("writing", None),
        "Brill lies west and northwest of Fenn": ("approved", "Ada"),
        "Corvia lies south of Fenn": ("rejected", "Ada"),
        "Dray lies northwest of Fenn": ("review", None),
        "Arden lies west of Corvia": ("review", None),
        "Arden lies south of Brill": ("review", None),
        "Hürtgenwald belongs to Kreis Düren": ("review", None),
        "Schleiden belongs to Kreis Euskirchen": ("review", None),
    }
    mirror = found["Arden lies west of Corvia"]
    assert [reason.kind for reason in policy.reasons(mirror)] == [OLDER_READER, MIRROR_VETOED]
    assert (mirror.proposal.quotes[0].sentence, len(mirror.proposal.evidence)) == ("It borders Arden to the west.", 3)
    status = read_status(engine, policy, 10)
    assert (len(status.runs), list(status.barred), [edit.item for edit in status.unsettled]) == (4, ["Eve"], ["Q14"])
    assert {batch.id: batch.state for batch in status.batches} == {FIRST_BATCH: "finished", KILLED_BATCH: "crashed"}
    assert [row.trial for row in contents(engine)["edits"]] == [True, True]
    assert len(contents(engine)["vetoes"]) == 3  # the revert, the rejection and the correction
    assert any(row.note == "an old border" for row in contents(engine)["history"])


def test_the_half_finished_write_is_settled_the_approval_written_and_all_can_be_undone(opened, wikibase):
    def directed():
        statements = (each for item in range(11, 16) for each in wikibase.entity(f"Q{item}")["claims"]["P47"])
        return [each["id"][:3] for each in statements if each.get("qualifiers") or each.get("references")]

    operator = Operator(opened(wikibase.api_url), wikibase.api_url)
    result = operator.apply()
    assert (directed(), len(wikibase.writes), result.problems) == (["Q11", "Q11", "Q14", "Q15"], 1, [])
    for batch in (FIRST_BATCH, KILLED_BATCH, result.batch):
        operator.undo(batch)
    assert directed() == []


def test_the_sheet_imports(opened):
    assert import_decisions(opened(), HOME / "decisions.csv", Settings()) == {"approved": 1}


def test_a_migration_on_mariadb_goes_on_wherever_it_was_killed(mariadb, tmp_path):
    class Killed(BaseException):
        pass

    def migrate_dying_after_each_change(url, target=None):
        engine, seen, deaths = sa.create_engine(url, poolclass=sa.NullPool), set(), 0

        @sa.event.listens_for(engine, "after_cursor_execute")
        def die(_connection, _cursor, statement, *_):
            if not statement.startswith(("SELECT", "DESCRIBE", "SHOW")) and statement not in seen:
                seen.add(statement)
                raise Killed

        while True:
            with suppress(Killed):
                migrate(engine, target)
                return deaths
            deaths += 1

    path, url = old_file(tmp_path / "old.db"), mariadb.new_database()
    assert migrate_dying_after_each_change(url, "0003") > 20
    assert migrate_dying_after_each_change(old_mariadb(path, url)) > 8
    assert contents(connect(url)) == contents(connect(f"sqlite:///{path}"))


KILLED_WHILE_MIGRATING = """
import os, signal, sys
import sqlalchemy as sa
from bot.store.database import connect

@sa.event.listens_for(sa.Engine, "after_cursor_execute")
def die(_connection, _cursor, statement, *_):
    if sys.argv[2] in statement:
        os.kill(os.getpid(), signal.SIGKILL)

connect(sys.argv[1])
"""


def test_a_migration_on_mariadb_goes_on_after_sigkill(mariadb_url, tmp_path):
    """Unlike an exception, this leaves the lock and the open transaction to the server."""
    path = old_file(tmp_path / "old.db")
    url = old_mariadb(path, mariadb_url)
    for moment in ("INSERT INTO vetoes", "DROP COLUMN regions", "CREATE TABLE places"):
        assert subprocess.run([sys.executable, "-c", KILLED_WHILE_MIGRATING, url, moment]).returncode == -signal.SIGKILL
    assert contents(connect(url)) == contents(connect(f"sqlite:///{path}"))


def test_a_home_is_carried_to_mariadb_and_backed_up_again_without_a_change(mariadb_url, tmp_path):
    path, engine = old_file(tmp_path / "old.db"), connect(mariadb_url)
    before = path.read_bytes()
    assert restore(path, engine)["proposals"] == 10
    assert path.read_bytes() == before
    back_up(engine, tmp_path / "backup.db")
    assert (
        contents(connect(f"sqlite:///{tmp_path}/backup.db"))
        == contents(engine)
        == contents(connect(f"sqlite:///{path}"))
    )
    assert store(engine, [proposal(names=("北京 🇫🇷", "Brill"))])[-1].id == 11
    with pytest.raises(UsageError, match="is not empty"):
        restore(path, engine)


@pytest.mark.parametrize(("content", "cause"), [(b"", "holds no run"), (b"key,decision\n" * 99, "not a database")])
def test_a_file_without_a_database_is_not_restored(tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        restore(tmp_path / "file", connect("sqlite://"))


def test_an_empty_database_replaces_no_backup(borderbot):
    before = old_file(Path("backup.db")).read_bytes()
    assert "holds no run" in borderbot("backup", "backup.db", "--force", status=2).stderr
    assert Path("backup.db").read_bytes() == before
