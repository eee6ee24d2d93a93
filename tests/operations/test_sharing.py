"""Several jobs on one database, and jobs that are cut short."""

import json
import os
import random
import re
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import pytest

from bot.pipeline.shards_and_chunks import CHUNK
from bot.store.borders import RECORDS, fetch
from bot.store.database import connect
from tests.command import BORDERBOT
from tests.servers.wikibase import Wikibase, faults
from tests.sources.world import build_grid, entity

WRITE = ["apply", "--write", "--max-edits", "1000"]


def proposals(url):
    with connect(url).connect() as connection:
        return {record.proposal.statement: (record.proposal, record.state) for record in fetch(connection, RECORDS)}


def items_in(request):
    return re.findall(r"Q\d+", request.params.get("ids", ""))


def copy_entities(wiki, into):
    for page in wiki.pages.values():
        into.add_entity(page.latest.content)


class Scheduler:
    """Runs jobs until each has ended well, and kills them at seeded random moments."""

    def __init__(self, wiki, log):
        self.kills = []
        self._log, self._running = log, {}
        self._chance = random.Random(6)
        wiki.inject(faults.before(self._maybe_kill), times=None, when=self._note_sender)
        wiki.inject(faults.after(self._maybe_kill), action="wbeditentity", times=None)

    def _note_sender(self, request):
        self._sender = re.search(r"\((\w+)@", request.headers["user-agent"])[1]
        return True

    def _maybe_kill(self):
        if self._sender.startswith("apply") and self._chance.random() < 0.03 and len(self.kills) < 14:
            self._running[self._sender].kill()

    def run(self, name, arguments, kill_after=None):
        env = os.environ | {"BORDERBOT_WIKIS__CONTACT": f"{name}@example.org", "OMP_NUM_THREADS": "1"}
        while True:
            with self._log.open("a") as log:
                job = self._running[name] = subprocess.Popen([BORDERBOT, *arguments], env=env, stdout=log, stderr=log)
            try:
                job.wait(kill_after or 300)
            except subprocess.TimeoutExpired:
                job.kill()
            if job.wait() != -signal.SIGKILL:
                assert job.returncode == 0, self._log.read_text()
                return
            self.kills.append(name)
            kill_after = None


def test_shards_and_appliers_killed_at_random_end_as_one_process_does(
    editable, borderbot, mariadb, monkeypatch, tmp_path
):
    stated = build_grid(editable, 5, 4, stating=lambda x, y: (x + 2 * y) % 5)
    undisturbed, shared = mariadb.new_database(), mariadb.new_database()
    with Wikibase() as wiki:
        copy_entities(editable.wikidata, wiki)
        start = time.monotonic()
        borderbot("run", env={"BORDERBOT_DATABASE": undisturbed}, installed=True)  # as the shards will be
        duration = time.monotonic() - start
        borderbot(*WRITE, env={"BORDERBOT_DATABASE": undisturbed})

        monkeypatch.setenv("BORDERBOT_DATABASE", shared)
        monkeypatch.setenv("BORDERBOT_WIKIS__WIKIBASE", wiki.api_url)
        scheduler, chance = Scheduler(wiki, tmp_path / "jobs.log"), random.Random(4)
        with ThreadPoolExecutor(6) as jobs:
            shards = [
                jobs.submit(scheduler.run, f"read{k}", ["run", "--shard", f"{k}/4"], chance.uniform(0.3, 2) * duration)
                for k in range(1, 5)
            ]

            def keep_applying(name):
                for _ in as_completed(shards):
                    scheduler.run(name, WRITE)

            for job in [*shards, *(jobs.submit(keep_applying, f"apply{k}") for k in (1, 2))]:
                job.result()
        scheduler.run("last", WRITE)

        assert {name[:-1] for name in scheduler.kills} == {"read", "apply"}
        assert proposals(shared) == proposals(undisturbed)
        written = {proposal.subject.id for proposal, state in proposals(shared).values() if state == "written"}
        assert written >= {subject for subject, _ in stated}  # the others have it from their neighbours' articles
        for id_ in (f"Q{number}" for number in range(1000, 1020)):
            assert wiki.entity(id_)["claims"] == editable.wikidata.entity(id_)["claims"]
            assert len(wiki.page(id_).revisions) == (2 if id_ in written else 1)


def test_a_killed_run_goes_on_where_it_stopped_and_logs_everything(live, borderbot):
    ids = [f"Q{number}" for number in range(1, CHUNK + 11)]
    live.add(*(entity(id_, P47="Q9999") for id_ in ids))
    live.wikidata.inject(faults.timeout(60), when=lambda request: ids[-1] in items_in(request))
    log = Path("log.jsonl")
    with subprocess.Popen([BORDERBOT, "run", "--all", "--log", log]) as job:
        while job.poll() is None and not (log.exists() and log.read_text().count("\n") == CHUNK):
            time.sleep(0.05)
        job.kill()
    live.wikidata.clear_faults()
    live.wikidata.requests.clear()
    borderbot("run", "--all", "--log", log)
    assert [json.loads(line)["subject"] for line in log.read_text().splitlines()] == ids
    downloads = (each for each in live.wikidata.requests if "claims" in each.params.get("props", ""))
    downloaded = {id_ for each in downloads for id_ in items_in(each)}
    assert downloaded == {*ids[CHUNK:]}  # of the others it asks only the revisions
    assert not any("bltitle" in each.params for each in live.wikidata.requests)


@pytest.mark.parametrize("trouble", ["query hangs", "wiki hangs", "told to wait"])
def test_sigterm_stops_a_waiting_run_within_15_seconds(live, borderbot, trouble):
    build_grid(live, 2, 1, stating=lambda x, y: False)
    if trouble == "query hangs":
        live.query_service.fail("hang")
    else:
        live.wikidata.inject(faults.timeout(60) if trouble == "wiki hangs" else faults.http_error(429, 300))
    with subprocess.Popen([BORDERBOT, "run"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as job:
        server = live.query_service if trouble == "query hangs" else live.wikidata
        while not server.requests and job.poll() is None:
            time.sleep(0.05)
        job.terminate()
        output = job.communicate(timeout=15)[0]
    assert "Traceback" not in output
    assert "stopped" in output.lower()
    assert job.returncode == 1  # the scope is not done
