"""Reading places without storing anything, for `explain` and the Python API."""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from bot.domain.audits import AuditLine
from bot.domain.places import Place, Unavailable, readable
from bot.domain.proposals import HAS_DIRECTION, Proposal, Reason
from bot.domain.write_thresholds import Verdict, decide
from bot.pipeline.audit import audit_source
from bot.pipeline.tasks import OnceEach, Task
from bot.settings import Settings
from bot.sources.base import Source
from bot.store.runs import Results
from bot.util.errors import Failure
from bot.util.stopping import Stop


def is_named(place: Place | None, name: str) -> bool:
    return place is not None and name.strip().casefold() in (place.id.casefold(), place.label.casefold())


def read_now(task: Task[Any], source: Source, settings: Settings) -> Results:
    """Read the first subject of the source."""
    subject = next(source.subjects(task.wanted))
    if isinstance(item := source.items([subject])[subject], Unavailable):
        raise Failure(f"{subject}: {Reason.of('the item', item)}")
    return read_unstored(task, source, [[subject]], settings)


def read_unstored(task: Task[Any], source: Source, chunks: Iterable[Sequence[str]], settings: Settings) -> Results:
    """What a first run would make of the subjects. No database is opened, so nobody's decisions count."""
    results, once = [], OnceEach(task.name)
    for subjects in chunks:
        items = source.items(subjects)
        dossiers = task.gather(source, [*readable(items).values()])
        made = dict(zip(dossiers, task.propose([*dossiers.values()]), strict=True))
        for id_, item in items.items():
            if isinstance(item, Unavailable):
                made[id_] = [Proposal(task.name, Place(id_, id_), skipped=Reason.of("the item", item))]
        results += [(each, decide(each, settings.gate)) for id_ in subjects for each in once(made.get(id_, []))]
    return results


def with_corrections(results: Results, audited: Results) -> Results:
    """Where an audit has proposed a correction, that stands for the statement. It stores no evidence on the others."""
    corrections = {result[0].statement: result for result in audited if not result[0].skipped}

    def shown(proposal: Proposal, verdict: Verdict) -> tuple[Proposal, Verdict]:
        if proposal.task.about.replaces and proposal.skipped:
            return replace(proposal, skipped=HAS_DIRECTION), verdict
        correction = corrections.get(proposal.statement) if has_direction(proposal) else None
        return correction or (proposal, verdict)

    return [shown(*result) for result in results]


def could_know(results: Results, neighbour: str) -> bool:
    """False where only an audit has read the place, since that looks at no border without a direction."""
    return any(not each.task.about.replaces or is_named(each.target, neighbour) for each, _ in results)


def has_direction(proposal: Proposal) -> bool:
    return proposal.skipped == HAS_DIRECTION


def present_directions(source: Source, settings: Settings) -> dict[str, AuditLine]:
    """How each direction that the source's subjects have fits the evidence, by the id of its statement."""
    places = (place for chunk in audit_source(source, settings, None, Stop()) for place in chunk.values())
    return {line.statement: line for place in places for line, _ in place}
