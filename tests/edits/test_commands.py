"""`apply`, `undo` and `status` as processes."""

import json
import re
import signal
import subprocess
import threading
import time

import pytest

from bot.domain.proposals import State
from bot.store.database import writing
from bot.store.schema import sightings
from tests.command import BORDERBOT
from tests.edits.operator import Operator
from tests.edits.site import Wiki, open_site
from tests.servers.wikibase import OAUTH, PASSWORD, faults


def batch_of(done):
    return re.search(r"Batch (\w+):", done.stdout)[1]


def interrupted(site, moment, number=signal.SIGKILL):
    """Run `apply --write` and send it the signal at this moment of its first write."""
    site.front.inject(moment(lambda: process.send_signal(number)), "wbeditentity")
    process = subprocess.Popen([BORDERBOT, "apply", "--write"], stdout=subprocess.PIPE, text=True)
    return process.communicate(timeout=60)[0], process.returncode


def test_without_write_apply_lists_the_edits_and_touches_nothing(site, operator, border, borderbot, monkeypatch):
    operator.store(*site.borders("east"), wiki="")
    before = operator.records()
    monkeypatch.delenv("BORDERBOT_PASSWORD")

    lines = borderbot("apply").stdout.splitlines()

    subject, target = border.subject, border.target
    assert lines[0] == f"{subject.id} {subject.label}, north: {target.id} {target.label}  [confidence 0.999]"
    assert lines[1].endswith("[unwritable: its snapshot records no wiki]")
    assert lines[-1] == "1 proposal in 1 edit. Add --write to make them."
    assert (site.front.requests, site.wikipedia.requests, operator.records()) == ([], [], before)


def test_from_apply_to_undo(site, operator, border, borderbot, tmp_path):
    before = site.statement(border)

    applied = borderbot("apply", "--write", env={"PYTHONPROFILEIMPORTTIME": "1"}, stdin=subprocess.DEVNULL)
    batch, sent = batch_of(applied), len(site.front.requests)
    preview = borderbot("undo", f"https://editgroups.toolforge.org/b/CB/{batch}/")

    assert not re.search(r"\| +(torch|transformers)\b", applied.stderr)
    assert applied.stdout.endswith(f"Batch {batch}: 1 edit; 1 saved; finished\n")
    assert (border.subject.label in preview.stdout, len(site.front.requests)) == (True, sent)
    assert "1 undone" in borderbot("undo", batch, "--write").stdout
    assert borderbot("undo", batch, "--write").stdout == f"Nothing of batch {batch} is left to undo.\n"
    assert site.statement(border) == before
    assert re.search(rf"undo of {batch} +1 edit +1 undone +finished", borderbot("status").stdout)
    assert list((tmp_path / "cwd").iterdir()) == []


def test_undo_refuses_an_unknown_batch_and_one_of_another_wiki(site, operator, border, borderbot):
    other_wiki = {"BORDERBOT_WIKIS__WIKIBASE": site.wikipedia.api_url}

    assert "no batch 'beef'" in borderbot("undo", "beef", status=2).stderr
    assert site.front.api_url in borderbot("undo", operator.apply().batch, "--write", status=2, env=other_wiki).stderr


def test_an_undo_that_leaves_something_standing_fails_and_can_be_finished(site, operator, border, borderbot):
    batch, item = operator.apply().batch, border.subject.id
    site.administer("protect", item, protections="edit=sysop")

    assert f"still stands on {item}" in borderbot("undo", batch, "--write", status=1).stderr

    site.administer("protect", item, protections="edit=all")
    assert "1 undone" in borderbot("undo", batch, "--write").stdout


def test_after_a_crash_the_status_is_true_and_the_next_run_restores_the_other_edit(site, operator, border, borderbot):
    site.front.inject(faults.before(lambda: site.add_qualifier(border)), "wbeditentity")
    interrupted(site, faults.after)
    assert site.notes(border) == []

    status = borderbot("status").stdout
    assert re.search(r"writing +1\n.*crashed\n.*sent, but the answer is not recorded", status, re.DOTALL)
    assert "restored the edit" in borderbot("apply", "--write").stderr

    assert (site.notes(border), site.directions(border)) == (["theirs"], ["north"])
    status = json.loads(borderbot("status", "--json").stdout)
    assert (status["proposals"], status["batches"][1]["outcomes"]) == ({"written": 1}, {"saved": 1})


def test_an_edit_saved_just_before_a_crash_can_be_undone(site, operator, border):
    before = site.statement(border)
    interrupted(site, faults.after)

    operator.undo(re.search(r"CB/(\w+)", site.front.writes[0].params["summary"])[1])

    assert (site.statement(border), operator.state(border)) == (before, State.UNDONE)


def test_on_sigterm_the_edit_in_hand_is_finished_and_repaired(site, operator, border):
    (waiting,) = operator.store(*site.borders("east"))
    site.front.inject(faults.before(lambda: site.add_qualifier(border)), "wbeditentity")

    output, status = interrupted(site, faults.before, signal.SIGTERM)

    assert (status, output.endswith("1 edit; 1 saved; stopped on request\n")) == (1, True)
    assert (site.notes(border), operator.state(waiting)) == (["theirs"], State.OPEN)


def test_sigterm_during_the_last_edit_exits_with_1_as_it_does_for_run(site, operator, border):
    assert (interrupted(site, faults.before, signal.SIGTERM)[1], operator.state(border)) == (1, State.WRITTEN)


def test_sigterm_does_not_wait_for_a_wiki_that_hangs(site, operator, border):
    released = threading.Event()
    site.front.inject(faults.after(lambda: released.wait(14)), "wbeditentity")

    output, status = interrupted(site, faults.before, signal.SIGTERM)
    released.set()

    assert (status, output.endswith("stopped on request\n"), operator.state(border)) == (1, True, State.WRITING)
    assert (operator.apply().outcomes, len(site.front.writes)) == ({"saved": 1}, 1)


def test_max_time_ends_the_wait_for_the_next_turn(site, operator, border, borderbot):
    operator.store(*site.borders("east"))
    operator.apply(max_edits=1)

    done = borderbot("apply", "--write", "--max-time", 1, env={"BORDERBOT_EDITING__PER_MINUTE": "0.1"})

    assert (done.stdout.endswith("out of time\n"), len(site.front.writes)) == (True, 1)


def test_edits_keep_the_pace(site, operator, monkeypatch):
    operator.store(*(site.borders("north")[0] for _ in range(3)))
    times = []
    site.front.inject(faults.before(lambda: times.append(time.monotonic())), "wbeditentity", times=None)
    monkeypatch.setenv("BORDERBOT_EDITING__PER_MINUTE", "200")

    operator.apply()

    assert min(times[1] - times[0], times[2] - times[1]) >= 0.3


@pytest.mark.parametrize(
    ("env", "status", "message"),
    [
        ({"BORDERBOT_PASSWORD": "wrong-s3cret"}, 1, "refused the login"),
        ({"BORDERBOT_USERNAME": "", "BORDERBOT_PASSWORD": ""}, 2, "no login is set up"),
    ],
)
def test_a_login_that_fails_gets_one_message_and_no_prompt(site, border, borderbot, home, env, status, message):
    done = borderbot("apply", "--write", status=status, env=env, stdin=subprocess.DEVNULL)

    assert (message in done.stderr, len(done.stderr.splitlines()), site.front.writes) == (True, 1, [])
    kept = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert "s3cret" not in done.stdout + done.stderr + kept.decode(errors="ignore")


def test_the_stop_page_fails_the_command(site, border, borderbot):
    site.write_page(site.stop_page, "Please wait")

    assert "Please wait" in borderbot("apply", "--write", status=1).stderr


def test_an_owner_only_oauth_consumer_can_write(wikidata, operator, monkeypatch):
    """Always on the stand-in: a signature holds for one address, so it cannot pass the proxy."""
    with open_site(Wiki(wikidata.api_url, {})) as site:
        direct = {"BORDERBOT_WIKIS__WIKIBASE": wikidata.api_url, "BORDERBOT_OAUTH": " ".join(OAUTH)}
        for name, value in (site.environment() | direct).items():
            monkeypatch.setenv(name, value)
        operator = Operator(operator.engine, wikidata.api_url)
        operator.store(*site.borders("north"))

        assert operator.apply().outcomes == {"saved": 1}
        assert wikidata.writes[-1].headers["authorization"].startswith("OAuth ")


def test_a_bot_password_without_the_grant_to_edit_is_told_so(wikidata, site, operator, borderbot):
    """Always on the stand-in, which has such a password."""
    operator.store(*site.borders("north"), wiki=wikidata.api_url)
    login = {"BORDERBOT_USERNAME": "Borderbot@basic", "BORDERBOT_PASSWORD": PASSWORD}

    done = borderbot("apply", "--write", status=1, env=login | {"BORDERBOT_WIKIS__WIKIBASE": wikidata.api_url})

    assert ("Edit existing pages" in done.stderr, wikidata.writes) == (True, [])


def test_undo_of_a_run_leaves_what_other_runs_proposed_in_the_same_edit(site, operator, borderbot):
    north, east = site.borders("north", "east")
    operator.store(north, east)
    operator.apply()
    with writing(operator.engine) as connection:  # as if run 1 had not read the second border
        connection.execute(sightings.delete().filter_by(proposal_id=operator.record(east).id))
    (later,) = operator.store(*site.borders("west"))
    operator.apply()
    operator.store(north)  # run 3 reads an old snapshot, and so has proposed nothing

    assert north.target.label not in borderbot("undo", "--run", "3").stdout
    borderbot("undo", "--run", "1", "--write")

    assert [site.directions(each) for each in (north, east, later)] == [[], ["east"], ["west"]]
    assert "there is no run 9" in borderbot("undo", "--run", "9", status=2).stderr
    assert "name a batch" in borderbot("undo", "--write", status=2).stderr
