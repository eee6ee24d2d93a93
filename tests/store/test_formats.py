"""The homes that releases 0.1.0 and 0.2.0 left behind open whole. Every later migration must keep these tests passing.

Each was made by that release against the stand-in wikis, and must not be edited or made anew. It has the SQLite file as
text, a filled-in sheet, and the revisions of both wikis. In both, Arden's two borders were written, and a person
removed one again; `apply` was killed after the wiki had saved Dray's border; and Eve is barred.

home_0003: of Fenn's borders one is corrected, one rejected and one undecided.
home_0007: of Fenn's borders one is disputed, one corrected, one rejected, one filled in and one silent. Holm's was
undone. Bob and Cy objected to Ada's approval on Gault, and that release dropped Cy's objection when Bob took his back.
"""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import sqlalchemy as sa

from bot.domain.write_thresholds import MIRROR_VETOED
from bot.exchange.decision_sheet_import import import_decisions
from bot.settings import Settings
from bot.store.backups import back_up, restore
from bot.store.coverage_counting import refresh
from bot.store.coverage_queries import Coverage
from bot.store.database import connect, writing
from bot.store.decisions import Reviewer, Seen
from bot.store.migrations import migrate
from bot.store.queue import Filter
from bot.store.statistics import read_status
from bot.store.write_policy import OLDER_READER, Policy, Status
from bot.util.errors import UsageError
from tests.command import BORDERBOT
from tests.edits.operator import Operator
from tests.factories import proposal, store
from tests.review.samples import records
from tests.servers.wikibase import BOT, PASSWORD, Wikibase
from tests.store.old_homes import home_of, old_file, old_mariadb
from tests.store.steps import contents

WIKI = "http://127.0.0.1:45677/w/api.php"
FIRST_BATCH, KILLED_BATCH = "13734afe91f6", "c340855137f3"


@pytest.fixture
def wikibase(request, monkeypatch):
    with Wikibase() as wikibase, Wikibase() as wikipedia:
        for wiki, name in (wikibase, "wikibase"), (wikipedia, "wikipedia"):
            for saved in map(
                json.loads,
                (home_of(getattr(request, "param", "0003")) / f"{name}.jsonl").read_text("utf-8").splitlines(),
            ):
                wiki.save(saved["title"], saved["content"], saved["user"], saved["comment"], saved["revid"])
                wiki.page(saved["title"]).wikibase_item = saved["item"]
                if "datatype" in saved["content"]:
                    wiki.datatypes[saved["title"]] = saved["content"]["datatype"]
        wikis = {"wikibase": wikibase.api_url, "wikipedias": {"enwiki": wikipedia.api_url}, "contact": "a@example.org"}
        values = {"WIKIS": json.dumps(wikis), "USERNAME": BOT, "PASSWORD": PASSWORD, "EDITING__PER_MINUTE": "60000"}
        for name, value in values.items():
            monkeypatch.setenv(f"BORDERBOT_{name}", value)
        yield wikibase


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


def test_release_0_2_0_keeps_its_disputes_bars_and_edits(opened):
    engine, policy = opened(WIKI, "0007"), Policy.of(Settings(wikis={"wikibase": WIKI}))
    found = {record.claim: record for record in records(engine)}
    assert {claim: (each.state, each.reviewer, each.objector) for claim, each in found.items()} == {
        "Brill lies north of Arden": ("written", None, None),
        "Corvia lies east of Arden": ("reverted", None, None),
        "Arden lies south of Brill": ("open", None, None),
        "Arden lies west of Corvia": ("open", None, None),
        "Brill lies south of Dray": ("writing", None, None),
        "Brill lies west of Fenn": ("disputed", "Ada", "Bob"),
        "Corvia lies southwest of Fenn": ("approved", "Ada", None),
        "Dray lies northwest of Fenn": ("rejected", "Ada", None),
        "Isk lies east of Fenn": ("approved", "Ada", None),
        "Jura lies … of Fenn": ("silent", None, None),
        "Isk lies west of Gault": ("open", None, None),
        "Jura lies east of Gault": ("disputed", "Ada", "Cy"),
        "Jura lies west of Holm": ("undone", None, None),
    }
    notes = {each.reviewer: each.note for record in found.values() for each in record.standing.rejections}
    assert notes == {"Ada": "an old border", "Bob": "a river lies between", "Cy": "they do not touch"}
    status = read_status(engine, policy, 10)
    assert (len(status.runs), list(status.barred), [edit.item for edit in status.unsettled]) == (2, ["Eve"], ["Q14"])
    refresh(engine, policy)
    with engine.connect() as connection:
        done, ready, waiting, silent, set_aside, *_ = Coverage(connection).totals()
    assert (done, ready + waiting, silent, set_aside) == (1, 8, 1, 3)
    with writing(engine) as connection:
        assert Reviewer(connection, "Bob", ()).take_back(Seen.of(found["Brill lies west of Fenn"])).state == "approved"


@pytest.mark.parametrize("wikibase", ["0007"], indirect=True)
def test_the_edits_of_release_0_2_0_are_settled_reopened_and_undone(opened, wikibase):
    def directed():
        statements = (each for item in range(11, 18) for each in wikibase.entity(f"Q{item}")["claims"]["P47"])
        return [each["id"][:3] for each in statements if each.get("qualifiers")]

    operator = Operator(opened(wikibase.api_url, "0007"), wikibase.api_url)
    result = operator.apply(wanted=Filter((Status.APPROVED,)))
    assert (directed(), len(wikibase.writes), result.problems) == (["Q11", "Q14", "Q15", "Q15"], 1, [])
    operator.reopen(items=("Q17",))
    assert {record.claim: record.state for record in operator.records()}["Jura lies west of Holm"] == "open"
    for batch in ("6ada088f287a", "3bd0feee6e4e", result.batch):
        assert operator.undo(batch).problems == []
    assert directed() == []


@pytest.mark.parametrize("form", ["0003", "0007"])
def test_the_sheet_imports(opened, form):
    assert import_decisions(opened(form=form), home_of(form) / "decisions.csv", Settings()) == {"approved": 1}


@pytest.mark.parametrize("form", ["0003", "0007"])
def test_a_migration_on_mariadb_goes_on_wherever_it_was_killed(mariadb, tmp_path, form):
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

    path, url = old_file(tmp_path / "old.db", form=form), mariadb.new_database()
    assert migrate_dying_after_each_change(url, form) > 20
    assert migrate_dying_after_each_change(old_mariadb(path, url, form)) > 8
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
    for moment in (
        "INSERT INTO vetoes",
        "DROP COLUMN regions",
        "CREATE TABLE places",
        "INSERT INTO decisions",
        "DROP TABLE bodies",
    ):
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


def test_a_damaged_backup_is_named_and_nothing_is_restored(tmp_path):
    whole = old_file(path := tmp_path / "backup.db").read_bytes()
    path.write_bytes(whole[: len(whole) // 2].ljust(len(whole), b"\xa5"))
    with pytest.raises(UsageError, match=r"backup.db cannot be restored .* Use an earlier backup"):
        restore(path, engine := connect("sqlite://"))
    assert records(engine) == []


def test_a_backup_is_restored_from_a_folder_that_cannot_be_written_to(tmp_path):
    (folder := tmp_path / "archive").mkdir()
    back_up(connect(f"sqlite:///{old_file(tmp_path / 'old.db')}"), folder / "backup.db")
    (folder / "backup.db").chmod(0o444)
    folder.chmod(0o555)
    not_as_root = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    done = subprocess.run([*not_as_root, BORDERBOT, "restore", folder / "backup.db"], capture_output=True, text=True)
    assert "Proposals: 10." in done.stdout, done.stderr
    assert [path.name for path in folder.iterdir()] == ["backup.db"]


def test_an_empty_database_replaces_no_backup(borderbot):
    before = old_file(Path("backup.db")).read_bytes()
    assert "holds no run" in borderbot("backup", "backup.db", "--force", status=2).stderr
    assert Path("backup.db").read_bytes() == before
