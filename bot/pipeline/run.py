"""One run of a task over a source."""

import logging
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from msgspec import msgpack

from bot.domain.places import Absence, Item, Place, Unavailable, readable
from bot.domain.proposals import Proposal, Reason
from bot.domain.tasks import TaskName
from bot.pipeline.shards_and_chunks import CHUNK, in_chunks, next_size, prefetched
from bot.pipeline.tasks import OnceEach, Task
from bot.settings import Settings
from bot.sources.base import Source
from bot.store.database import SQLAlchemyError
from bot.store.runs import Ending, Results, Run, SubjectReading
from bot.store.write_policy import Policy
from bot.util.errors import Failure
from bot.util.fingerprints import READING, code_fingerprint, fingerprint
from bot.util.stopping import Stop, Stopped

logger = logging.getLogger(__name__)

T = TypeVar("T")


class Gathered(NamedTuple):
    """Some subjects in order: those whose proposals are known, and the dossiers of the rest."""

    subjects: Sequence[str]
    known: dict[str, SubjectReading]
    dossiers: dict[str, tuple[str, Any]]
    next_size: int


class Pipeline:
    def __init__(self, task: Task[Any], source: Source, run: Run, settings: Settings, stop: Stop) -> None:
        self._task, self._source, self._run, self._stop = task, source, run, stop
        self._method, self._policy = method_fingerprint(settings), Policy.of(settings)

    def process(self, subjects: Iterator[str], report: Callable[[int, Results], None]) -> Ending:
        """Read, weigh and store the subjects; `report` gets the number stored in each chunk, and their results."""
        ending, once = Ending.FAILED, OnceEach(self._task.name)
        try:
            for gathered in prefetched(self._gather_all(subjects)):
                for chunk in in_chunks(gathered.subjects):
                    if self._stop:
                        raise Stopped
                    weighed = self._propose({id_: gathered.dossiers[id_] for id_ in chunk if id_ in gathered.dossiers})
                    in_order = {id_: weighed.get(id_) or gathered.known[id_] for id_ in chunk}
                    in_order = {id_: each._replace(proposals=once(each.proposals)) for id_, each in in_order.items()}
                    report(len(in_order), self._run.record(in_order, self._policy))
            ending = Ending.FINISHED
        except Stopped:
            ending = Ending.STOPPED
        finally:
            self._run.end(ending)
        return ending

    def _gather_all(self, subjects: Iterator[str]) -> Iterator[Gathered]:
        size = CHUNK
        while some := [*islice(subjects, size)]:
            yield (gathered := self._gather(some))
            size = gathered.next_size

    def _gather(self, subjects: list[str]) -> Gathered:
        known, items = {}, self._source.items(subjects)
        for id_, item in items.items():
            if isinstance(item, Unavailable):
                known[id_] = self._skipped(id_, Reason.of("the item", item))
        found = readable(items)
        self._follow_merges(found.values())
        gathered, broken = _isolating(
            lambda ids: self._task.gather(self._source, [found[id_] for id_ in ids]), [*found]
        )
        known |= {id_: self._skipped(id_, reason) for id_, reason in broken.items()}
        dossiers, size = {}, 0
        for id_, dossier in gathered.items():
            size += len(encoded := msgpack.encode(dossier, order="deterministic"))
            dossiers[id_] = fingerprint(self._method, encoded), dossier
        known |= self._run.unchanged({id_: fingerprint for id_, (fingerprint, _) in dossiers.items()})
        dossiers = {id_: each for id_, each in dossiers.items() if id_ not in known}
        return Gathered(subjects, known, dossiers, next_size(len(gathered), size))

    def _follow_merges(self, subjects: Collection[Item]) -> None:
        """Tell the store of merged items: a rejected statement must not come back under a new id."""
        near = {each.target for item in subjects for each in item.borders if each.target}
        ends = self._source.items(self._run.maybe_merged({item.id for item in subjects}, near))
        absent = {id_: end for id_, end in ends.items() if isinstance(end, Unavailable)}
        if merged := {id_: end.merged_into for id_, end in absent.items() if end.merged_into}:
            self._run.follow_merges(merged, self._policy)

    def _propose(self, dossiers: dict[str, tuple[str, Any]]) -> dict[str, SubjectReading]:
        def propose(ids: Sequence[str]) -> dict[str, SubjectReading]:
            proposals = self._task.propose([dossiers[id_][1] for id_ in ids])
            return {id_: SubjectReading(dossiers[id_][0], found) for id_, found in zip(ids, proposals, strict=True)}

        readings, broken = _isolating(propose, [*dossiers])
        return readings | {id_: self._skipped(id_, reason) for id_, reason in broken.items()}

    def _skipped(self, subject: str, reason: Reason) -> SubjectReading:
        return SubjectReading("", [Proposal(self._task.name, Place(subject, subject), skipped=reason)])


def _isolating(
    work: Callable[[Sequence[str]], Mapping[str, T]], ids: Sequence[str]
) -> tuple[dict[str, T], dict[str, Reason]]:
    """Do the work for all subjects at once. If that breaks, halve them until each bad one stands alone."""
    try:
        return dict(work(ids)) if ids else {}, {}
    except (Failure, Stopped, ImportError, MemoryError, OSError, SQLAlchemyError):  # no fault of one item
        raise
    except Exception as error:
        if len(ids) == 1:
            logger.warning("%s could not be read: %r", ids[0], error)
            return {}, {ids[0]: Reason("the item could not be read", repr(error), Absence.REFUSED)}
    (done, broken), (also_done, also_broken) = (
        _isolating(work, ids[: len(ids) // 2]),
        _isolating(work, ids[len(ids) // 2 :]),
    )
    return done | also_done, broken | also_broken


def method_fingerprint(settings: Settings) -> str:
    """Changes with everything but the input: the code, the model and the settings that bear on reading."""
    models = settings.model.name, settings.model.multilingual
    model_files = sorted(path for name in models for path in Path(name).glob("*"))  # none for a hub name
    return fingerprint(
        code_fingerprint(*READING),
        [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in model_files],
        settings.model_dump_json(include={"language", "model", "ids", *(task.about.settings for task in TaskName)}),
    )
