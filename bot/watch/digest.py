"""What a round of `watch` has to tell."""

from datetime import UTC, datetime, timedelta

from msgspec import Struct

from bot.domain.error_rates import ErrorRate
from bot.domain.proposals import State
from bot.domain.tasks import TaskName
from bot.domain.watch_notices import Happening, Notice
from bot.settings import Settings
from bot.store import statistics, watch
from bot.store.backups import backups_in
from bot.store.database import Connection, Engine, now
from bot.store.pauses import pauses
from bot.store.spot_checks import recent_rate
from bot.store.write_policy import Policy, Status

QUEUES = {"waiting": Status.REVIEW, "disputed": Status.DISPUTED, "approved": Status.APPROVED, "ready": Status.WRITE}


class Job(Struct, frozen=True):
    name: str
    last_run: datetime | None
    overdue: bool
    """It used to run, and has not done so for `editing.overdue_hours`."""


class Digest(Struct, frozen=True, kw_only=True):
    wiki: str
    since: datetime | None
    """The time of the last digest."""
    until: datetime
    needs_a_person: list[str]
    """Why the exit status is 1."""
    complete: bool
    """Whether everything was checked."""
    watched: int
    """Statements."""
    edits: int
    reverts: list[Notice]
    changes: list[Notice]
    changed_sources: list[Notice]
    messages: list[Notice]
    """All that are not acknowledged."""
    queue: dict[str, int]
    error_rates: dict[str, ErrorRate]
    """By task, over the latest verdicts of the spot check."""
    jobs: list[Job]


def make_digest(engine: Engine, settings: Settings, failure: str = "") -> tuple[Digest, list[int]]:
    """The digest, and the ids of the notices that count as told once it is out. `failure` ended the round early."""
    policy = Policy.of(settings)
    with engine.connect() as connection:
        since, told = watch.last_round(connection, policy.wiki), watch.untold(connection, policy.wiki)
        reverts, changes, sources, messages = ([n for n in told.values() if n.what is what] for what in Happening)
        removals = len(watch.open_removals(connection, policy.wiki, states=(State.OPEN, State.DISPUTED)))
        sizes, jobs = statistics.statuses(connection, policy), _jobs(connection, settings)
        rates = {task: recent_rate(connection, policy.wiki, task) for task in TaskName}
        needs = [
            failure and f"the round ended early: {failure}",
            bool(reverts) and f"reverted statements: {len(reverts):,}",
            removals and f"corrections and removals of the bot's own edits that wait for review: {removals:,}",
            any(not each.proposed for each in sources) and "a source has changed, and nothing could be proposed",
            *dict.fromkeys(why for task in TaskName for why in pauses(connection, settings, task)),
            *(f"the job “{job.name}” is overdue" for job in jobs if job.overdue),
        ]
        digest = Digest(
            wiki=policy.wiki,
            since=since,
            until=now(),
            needs_a_person=[need for need in needs if isinstance(need, str) and need],
            complete=not failure,
            watched=watch.Marks(engine, policy.wiki).count(),
            edits=watch.edits_since(connection, policy.wiki, since),
            reverts=reverts,
            changes=changes,
            changed_sources=sources,
            messages=messages,
            queue={name: sizes[status] for name, status in QUEUES.items()},
            error_rates={task: rate for task, rate in rates.items() if rate.judged},
            jobs=jobs,
        )
    return digest, [id_ for id_, notice in told.items() if notice.what is not Happening.MESSAGE]


def _jobs(connection: Connection, settings: Settings) -> list[Job]:
    """Before the bot has its flag, its operator runs the commands by hand, and none is overdue."""
    wiki, editing = settings.wikis.wikibase, settings.editing
    backups = (datetime.fromtimestamp(each.stat().st_mtime, UTC).replace(tzinfo=None) for each in backups_in(settings))
    last = {
        "run": watch.last_run(connection, wiki),
        "apply": watch.last_apply(connection, wiki),
        "backup": max(backups, default=None),
    }
    due = now() - timedelta(hours=editing.overdue_hours)
    return [Job(name, at, bool(editing.bot_flag and at and at < due)) for name, at in last.items()]
