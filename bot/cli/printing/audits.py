"""What `audit` prints and logs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import msgspec

from bot.borders.corrections import Audited
from bot.cli.printing.runs import progress
from bot.domain.audits import AuditLine, AuditVerdict
from bot.domain.compass import in_words
from bot.domain.proposals import Proposal
from bot.util.terminal_text import printable


class AuditReport:
    def __init__(self, log: BinaryIO, *, proposing: bool) -> None:
        self._log, self._proposing = log, proposing
        self._verdicts, self._corrections = Counter[AuditVerdict](), 0

    def follow(self, batches: Iterable[dict[str, Audited]]) -> Iterator[tuple[AuditLine, Proposal]]:
        """Log every statement; show those that are contradicted, and pass them on."""
        with progress() as advance:
            for batch in batches:
                for line, correction in (each for audited in batch.values() for each in audited):
                    self._log.write(msgspec.json.encode(line) + b"\n")
                    self._verdicts[line.verdict] += 1
                    if line.verdict is AuditVerdict.CONTRADICTED:
                        self._show(line, correction)
                        yield line, correction
                advance(len(batch))

    def finish(self, log: Path) -> None:
        print(*(f"{self._verdicts[verdict]:>7,} {verdict}" for verdict in AuditVerdict), sep="\n")
        if self._proposing:
            print(f"Corrections waiting for `borderbot review`: {self._corrections:,}.")
        elif self._corrections:
            print(f"--propose would queue corrections for review: {self._corrections:,}.")
        print(f"Nothing was edited. The log is {log}")

    def _show(self, line: AuditLine, correction: Proposal) -> None:
        subject, neighbour = line.names
        print(
            printable(
                f"{subject} ({line.subject}) has {neighbour} ({line.neighbour}) to the {in_words(line.directions)}"
            )
        )
        for piece in line.evidence:
            print(printable(f"  {piece.stance.word + ':':14}{piece.describe(*line.names)}"))
        self._corrections += not correction.skipped
        remedy = f"none, because {correction.skipped}" if correction.skipped else in_words(correction.directions)
        print(printable(f"  {'correction:':14}{remedy}"))
