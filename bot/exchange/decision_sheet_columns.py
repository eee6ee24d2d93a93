"""The CSV that a person fills in with a spreadsheet: writing it, and reading it back."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from itertools import starmap
from pathlib import Path
from typing import NamedTuple

from bot.domain.evidence import Stance
from bot.exchange.csv_and_json import MARK, csv_line
from bot.review.card_data import Card
from bot.util.errors import UsageError
from bot.util.input_files import read_table

_KEY = re.compile(r"p(?P<id>[0-9]{1,10})-(?P<version>[0-9]{1,10})-(?P<fingerprint>[0-9a-f]{8})")

LOCAL_PAGE = "http://127.0.0.1:8000"
"""Where `borderbot review` serves by default."""

COLUMNS = (
    *("key", "claim", "decision", "directions", "comment", "sentence", "held_back", "evidence", "confidence"),
    *("status", "reviewer", "task", "subject", "subject_label", "target", "target_label", "source"),
    *("language", "replaces", "map"),
)
HEADER = MARK + ",".join(COLUMNS) + "\r\n"
READ = ("key", "claim", "decision", "directions", "comment", "subject", "target", "status")


class DecisionRow(NamedTuple):
    line: int
    cells: dict[str, str]
    """Of those columns in `READ` that the file has."""

    @property
    def key(self) -> re.Match[str] | None:
        return _KEY.fullmatch(self.cells["key"].lower())


def key_fingerprint(wiki: str, task: str, subject: str, target: str, statement: str, proposed: Iterable[str]) -> str:
    """Part of a row's key, beside id and version, so that a file from another database decides nothing here."""
    return hashlib.sha256("|".join((wiki, task, subject, target, statement, *proposed)).encode()).hexdigest()[:8]


def rows(cards: Iterable[Card], page: str | None = None) -> Iterator[str]:
    """`page` is the address of the review page, where each proposal has a map."""
    return (csv_line(_row(card, page or LOCAL_PAGE)) for card in cards)


def _row(card: Card, page: str) -> tuple[str, ...]:
    subject, target = card.subject, card.target
    what = key_fingerprint(card.wiki, card.task, subject.id, target.id, card.statement, card.proposed)
    return (
        *(f"p{card.seen.replace('.', '-')}-{what}", card.claim, "", ", ".join(card.directions), "", card.sentence),
        *("; ".join(card.reasons), _evidence(card), f"{card.confidence:.4f}", card.status, card.reviewer or ""),
        *(card.task, subject.id, subject.label, target.id, target.label, card.source_url or ""),
        *(card.language, ", ".join(card.replaces), f"{page.rstrip('/')}/proposals/{card.id}"),
    )


def _evidence(card: Card) -> str:
    """Every account, with the words of those that were not followed."""
    return " ".join(
        f"{each.evidence.stance.word}: {each.summary}"
        + (f" “{each.quote.sentence}”" if each.quote and each.quote.stance is not Stance.SOURCE else "")
        for each in card.evidence
    )


def read(path: Path) -> Iterator[DecisionRow]:
    """The rows below the header that are not empty."""
    if not (table := read_table(path, lambda header: {"key", "decision"} <= {*header})):
        raise UsageError(f"{path}: no header with the columns “key” and “decision”; start from `borderbot export`")
    yield from starmap(DecisionRow, table.records(("key", "decision", "directions"), READ))
