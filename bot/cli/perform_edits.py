"""Carrying out and previewing edits for `apply`, `run --write`, `undo` and `reopen`."""

import re
from collections.abc import Iterable, Sequence

from bot.cli.options.filters import known_run, stored_items
from bot.cli.options.scopes import scope_from
from bot.cli.printing import edits as show
from bot.edits.apply import apply
from bot.edits.due_edits import Plan, Sample
from bot.edits.saving.batch_runner import BatchResult, Session
from bot.edits.saving.wikibase_requests import Repository
from bot.edits.undo import undo
from bot.settings import Settings
from bot.store.batches import find_batch
from bot.store.database import Engine, database_url, without_secrets
from bot.store.edits import has_edits_to_check, not_undone, reopened, to_undo, unsettled
from bot.store.findings import subjects_labelled
from bot.store.pending import pending
from bot.store.queue import Filter
from bot.store.write_policy import Policy
from bot.util.errors import Failure, UsageError
from bot.util.stopping import Stop
from bot.util.terminal_text import printable
from bot.wiki.api import Wiki
from bot.wiki.login import BotPassword
from bot.wiki.user_config import user_config

BATCH_ID = re.compile(r"(?:\S*/CB/)?([0-9a-f]{4,32})/?", re.IGNORECASE)
"""The id of a batch, or its EditGroups URL."""


def announce(settings: Settings, stop: Stop) -> None:
    """Say which wiki, account and files are used, before anything is sent. Fails if no login is set up."""
    login = Wiki(settings.wikis.wikibase, settings, stop).configured_login()
    account = login.name if isinstance(login, BotPassword) else "the owner of the OAuth keys"
    files = {"settings": settings.file or "no file", "pywikibot": user_config(settings)}
    named = "".join(f"{what}: {path}; " for what, path in files.items() if path)
    line = (
        f"Editing {settings.wikis.wikibase} as {account} ({named}database: {without_secrets(database_url(settings))})"
    )
    print(printable(line), flush=True)


def apply_pending(
    engine: Engine,
    settings: Settings,
    wanted: Filter,
    max_edits: int | None,
    *,
    sample: Sample | None = None,
    stop: Stop | None = None,
    announced: bool = False,
) -> None:
    """Make the edits. Without a `stop`, which only --write supplies, just list them."""
    policy, plan = Policy.of(settings), Plan(engine, settings, wanted, sample)
    max_edits = max_edits or (sample.size if sample else settings.editing.max_edits)
    if stop is None:
        edits = plan.preview(max_edits)
        again = reopened(engine, [record for records in edits for record in records])
        show.show_held_back(engine, policy)
        show.show_pending(edits, again, pending(engine, policy, wanted, here=False), policy, plan.size())
        show.show_pauses(plan)
        return show.show_trial_end(plan, settings)
    has_work = plan.tasks() or has_edits_to_check(engine, policy.wiki)
    if has_work and not announced:
        announce(settings, stop)
    show.show_unwritable(engine, policy, wanted)
    show.show_held_back(engine, policy)
    if not has_work:
        print("Nothing to write.")
    try:
        _report(apply(_session(engine, settings, stop), plan, max_edits) if has_work else ())
    finally:
        show.show_trial_end(plan, settings)
    if pauses := plan.pauses():
        raise Failure(f"{show.PAUSED}: {'; '.join(pauses)}")
    return None


def undo_written(
    engine: Engine,
    settings: Settings,
    names: Sequence[str],
    max_edits: int | None,
    stop: Stop | None,
    run: int | None = None,
) -> None:
    """Undo a batch, or what was written on some items or from one run.

    Without a `stop`, which only --write supplies, just list it.
    """
    wiki = settings.wikis.wikibase
    batch, items = batch_and_items(engine, wiki, names)
    if batch and (row := find_batch(engine, batch)) and row.undoes:
        raise UsageError(
            f"batch {batch} is itself an undo; `borderbot reopen {batch}` lets the bot write all that again"
        )
    written = to_undo(engine, wiki, batch, items, known_run(engine, run))
    if stop is None or not written:
        made_by = " from ".join(filter(None, (batch and f"batch {batch}", f"run {run}" if run else "")))
        what = " on ".join(filter(None, (made_by, ", ".join(items or ()))))
        additions = [addition for each in written for addition in not_undone(engine, each)]
        open_edits = [edit for edit in unsettled(engine, wiki) if edit.batch in {each.batch for each in written}]
        return show.show_additions(what, additions, len(open_edits), max_edits)
    announce(settings, stop)
    return _report(undo(_session(engine, settings, stop), written, max_edits))


def batch_and_items(engine: Engine, wiki: str, names: Sequence[str]) -> tuple[str | None, tuple[str, ...] | None]:
    """Sort the user's words into at most one batch of this wiki, and items."""
    batches, others = [], []
    for name in names:
        match = BATCH_ID.fullmatch(name.strip())
        if batch := match and find_batch(engine, match[1].lower()):
            batches.append(batch)
        elif match and not subjects_labelled(engine, name):
            raise UsageError(f"no batch {name!r} in this database; `borderbot status` lists the batches")
        else:
            others.append(name)
    if len(batches) > 1:
        raise UsageError("name one batch at a time")
    if batches and batches[0].wiki != wiki:
        raise UsageError(f"batch {batches[0].id} edited {batches[0].wiki}, but the setting wikis.wikibase is {wiki}")
    return batches[0].id if batches else None, stored_items(engine, scope_from(others))


def _session(engine: Engine, settings: Settings, stop: Stop) -> Session:
    return Session(engine, settings, stop, show.show_outcome, Repository(settings, stop))


def _report(results: Iterable[BatchResult]) -> None:
    """Print each batch's result. Raises `Failure` at the end if anything needs the operator's attention."""
    problems = []
    for result in results:
        show.show_result(result)
        problems += result.problems
    if problems:
        raise Failure(printable("; ".join(dict.fromkeys(problems))))
