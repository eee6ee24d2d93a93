"""One run of a task over a source."""

import hashlib
import logging
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

import bot
from bot.domain.errors import Failure
from bot.domain.gate import Verdict
from bot.domain.places import Item, Place, Unavailable
from bot.domain.proposals import Proposal, Reason
from bot.domain.stopping import Stop, Stopped
from bot.pipeline.batches import ahead
from bot.pipeline.task import Task
from bot.settings import Settings
from bot.sources.base import Source
from bot.store.runs import Ending, Reading, Run

logger = logging.getLogger(__name__)

Results = list[tuple[Proposal, Verdict]]


class Batch(NamedTuple):
    """Some subjects in order: those whose proposals are known, and the dossiers of the rest."""

    subjects: Sequence[str]
    known: dict[str, Reading]
    dossiers: dict[str, tuple[str, Any]]


def digest(*values: object) -> str:
    return hashlib.blake2b(msgspec.msgpack.encode(values, order="deterministic"), digest_size=16).hexdigest()


def method_digest(settings: Settings) -> str:
    """Changes with everything but the input that decides a proposal: the code, the model and the settings."""
    package = Path(bot.__file__).parent
    code = [
        path.read_bytes()
        for part in ("domain", "text", "borders", "partof")
        for path in sorted((package / part).rglob("*.py"))
    ]
    model = Path(settings.model.name)
    weights = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in sorted(model.glob("*"))]
    return digest(code, weights, settings.model_dump_json(include={"language", "model", "part_of", "ids"}))


class Pipeline:
    def __init__(self, task: Task[Any], source: Source, run: Run, settings: Settings, stop: Stop) -> None:
        self._task, self._source, self._run, self._settings, self._stop = task, source, run, settings, stop
        self._method = method_digest(settings)

    def process(self, batches: Iterator[list[str]], report: Callable[[int, Results], None]) -> Ending:
        """Read, weigh and store each batch; `report` gets the number of its subjects and its results."""
        ending = Ending.FAILED
        try:
            for batch in ahead(map(self._gather, batches)):
                if self._stop:
                    raise Stopped
                found = batch.known | self._propose(batch.dossiers)
                in_order = {subject: found[subject] for subject in batch.subjects}
                report(len(in_order), self._run.record(in_order, self._settings.gate))
            ending = Ending.FINISHED
        except Stopped:
            ending = Ending.STOPPED
        finally:
            self._run.end(ending)
        return ending

    def _gather(self, subjects: list[str]) -> Batch:
        known = self._run.readings(subjects, interrupted=True)
        items = self._source.items([subject for subject in subjects if subject not in known])
        for id_, item in items.items():
            if isinstance(item, Unavailable):
                known[id_] = self._skipped(id_, Reason.of("the item", item))
        readable = [item for item in items.values() if isinstance(item, Item)]
        dossiers = {}
        for part in _isolating(lambda some: self._task.gather(self._source, some), readable):
            if isinstance(part, tuple):
                known[part[0].id] = self._skipped(part[0].id, part[1])
            else:
                dossiers |= {id_: (digest(self._method, dossier), dossier) for id_, dossier in part.items()}
        for id_, reading in self._run.readings(dossiers).items():
            if reading.fingerprint == dossiers[id_][0]:
                known[id_] = reading
                del dossiers[id_]
        return Batch(subjects, known, dossiers)

    def _propose(self, dossiers: dict[str, tuple[str, Any]]) -> dict[str, Reading]:
        def propose(ids: Sequence[str]) -> dict[str, Reading]:
            proposals = self._task.propose([dossiers[id_][1] for id_ in ids])
            return {id_: Reading(dossiers[id_][0], found) for id_, found in zip(ids, proposals, strict=True)}

        readings: dict[str, Reading] = {}
        for part in _isolating(propose, list(dossiers)):
            readings |= {part[0]: self._skipped(*part)} if isinstance(part, tuple) else part
        return readings

    def _skipped(self, subject: str, reason: Reason) -> Reading:
        return Reading("", [Proposal(self._task.name, Place(subject, subject), skipped=reason)])


def _isolating(work: Callable[[Sequence[Any]], Any], values: Sequence[Any]) -> Iterator[Any]:
    """Do the work on all values at once. If that breaks, halve them until the bad one stands alone with its reason."""
    try:
        yield work(values) if values else {}
    except (Failure, Stopped, OSError, MemoryError):
        raise
    except Exception as error:
        if len(values) > 1:
            yield from _isolating(work, values[: len(values) // 2])
            yield from _isolating(work, values[len(values) // 2 :])
        else:
            logger.warning("%s could not be read: %r", getattr(values[0], "id", values[0]), error)
            yield values[0], Reason("the item could not be read", repr(error))
