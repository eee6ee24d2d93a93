"""The run log: JSON Lines, one line for each statement that was looked at."""

import secrets
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

import msgspec

from bot.domain.compass import Direction
from bot.domain.evidence import Evidence
from bot.domain.proposals import Proposal, TaskName
from bot.domain.write_thresholds import Decision, Verdict
from bot.settings import Settings
from bot.sources import snapshot
from bot.util.errors import UsageError

DATABASE_SUFFIXES = (".db", "-wal", "-shm")


def new_log(settings: Settings, kind: str) -> Path:
    return settings.folder("logs") / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{kind}-{secrets.token_hex(3)}.jsonl"


def check_replaceable(path: Path) -> None:
    """Refuse a file that holds anything but an earlier log, of a run or of an audit."""
    if not path.is_file() or not path.stat().st_size:
        return
    with path.open("rb") as file:
        try:
            fields = msgspec.json.decode(file.readline(2**22), type=dict[str, msgspec.Raw])
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            fields = {}
    if not {"subject", "neighbour", "names", "evidence"} <= fields.keys():
        raise UsageError(
            f"--log {path}: that file exists and is not an earlier log; choose another name, or add --force"
        )


def open_log(path: Path, inputs: Path | None = None) -> BinaryIO:
    """`inputs` is a snapshot folder, whose files a log must never replace."""
    if inputs and path.resolve() in {(inputs / name).resolve() for name in snapshot.FILES}:
        raise UsageError(f"--log {path}: that is a file of the snapshot")
    if path.name.endswith(DATABASE_SUFFIXES):  # also before it exists, since the run itself makes these files
        raise UsageError(f"--log {path}: that is the name of a database file; choose one that ends in .jsonl")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("wb")
    except OSError as error:
        raise UsageError(f"--log {path}: {error.strerror}") from None


class LogRecord(msgspec.Struct, frozen=True):
    """What was made of one statement. docs/formats.md explains the fields."""

    task: TaskName
    subject: str
    neighbour: str | None
    names: tuple[str, str | None]
    statement: str
    decision: Decision
    directions: tuple[Direction, ...]
    confidence: float
    reason: str
    doubts: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    run: int | None
    time: datetime

    @classmethod
    def of(cls, proposal: Proposal, verdict: Verdict, run: int | None = None) -> "LogRecord":
        target = proposal.target
        return cls(
            task=proposal.task,
            subject=proposal.subject.id,
            neighbour=target.id if target else None,
            names=(proposal.subject.label, target.label if target else None),
            statement=proposal.statement,
            decision=verdict.decision,
            directions=proposal.directions,
            confidence=proposal.confidence,
            reason=str(verdict.reason),
            doubts=tuple(map(str, proposal.doubts)),
            evidence=proposal.evidence,
            run=run,
            time=datetime.now(UTC).replace(microsecond=0),
        )


def log_line(proposal: Proposal, verdict: Verdict, run: int | None = None) -> bytes:
    return msgspec.json.encode(LogRecord.of(proposal, verdict, run)) + b"\n"
