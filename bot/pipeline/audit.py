"""An audit over a source."""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from bot.borders.corrections import Audited, Corrections
from bot.borders.dossier import Dossier
from bot.domain.places import Unavailable, readable
from bot.domain.proposals import Proposal, Reason
from bot.domain.write_thresholds import Decision, Verdict
from bot.pipeline.shards_and_chunks import in_chunks, prefetched
from bot.settings import Settings
from bot.sources.base import Source
from bot.store.database import open_database
from bot.store.findings import written_statements
from bot.store.runs import Ending, Run, SubjectReading
from bot.store.write_policy import Policy
from bot.util.stopping import Stop, Stopped

logger = logging.getLogger(__name__)

NEVER_REUSED = "audit"
"""In place of a fingerprint: an audit always looks afresh."""


def audit_source(source: Source, settings: Settings, limit: int | None, stop: Stop) -> Iterator[dict[str, Audited]]:
    """For each chunk of places, what was found on each."""
    task = Corrections(settings, partial(written_statements, open_database(settings), source.wiki), stop)

    def gather(ids: list[str]) -> list[Dossier]:
        items = source.items(ids)
        for id_, item in items.items():
            if isinstance(item, Unavailable):
                logger.warning("%s: %s", id_, Reason.of("the item", item))
        return [*task.gather(source, [*readable(items).values()]).values()]

    for dossiers in prefetched(map(gather, in_chunks(source.subjects(task.wanted), limit=limit))):
        if stop:
            raise Stopped
        yield task.audit(dossiers)


def storing_corrections(
    chunks: Iterator[dict[str, Audited]], wiki: str, scope: str, log: Path, settings: Settings, *, snapshot: bool
) -> Iterator[dict[str, Audited]]:
    """Pass the chunks on, and store their corrections as the proposals of a run."""
    run = Run(open_database(settings), Corrections.name, wiki, scope, NEVER_REUSED, str(log), snapshot=snapshot)
    ending = Ending.FAILED
    try:
        for chunk in chunks:
            found = {id_: SubjectReading(NEVER_REUSED, [each for _, each in audited]) for id_, audited in chunk.items()}
            verdicts = iter(run.record(found, Policy.of(settings)))
            yield {id_: [(line, _as_stored(*next(verdicts))) for line, _ in audited] for id_, audited in chunk.items()}
        ending = Ending.FINISHED
    except Stopped:
        ending = Ending.STOPPED
        raise
    finally:
        run.end(ending)


def _as_stored(proposal: Proposal, verdict: Verdict) -> Proposal:
    """A correction that was decided earlier is not proposed again."""
    return replace(proposal, skipped=verdict.reason) if verdict.decision is Decision.SKIP else proposal
