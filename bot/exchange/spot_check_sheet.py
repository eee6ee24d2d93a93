"""The spot check as a CSV: writing it, and recording its verdicts, all of them or none."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from bot.domain.error_rates import Judgement
from bot.exchange import csv_and_json
from bot.exchange.decision_sheet_columns import key_fingerprint
from bot.exchange.decision_sheet_import import APPROVE, REJECT, UNDECIDED, refusal
from bot.review.card_data import blind_card
from bot.settings import Settings
from bot.store.borders import ends_of
from bot.store.database import Connection, Engine, writing
from bot.store.decisions import Refusal
from bot.store.spot_checks import Drawn, find_drawn, judge, propose_removals
from bot.store.write_policy import Policy
from bot.util.errors import UsageError
from bot.util.input_files import CsvTable, read_table

COLUMNS = ("key", "claim", "verdict", "comment", "sentence", "source", "language", "task", "subject", "target")
WORDS = dict.fromkeys(("right", *APPROVE), Judgement.RIGHT) | dict.fromkeys(("wrong", *REJECT), Judgement.WRONG)

_KEY = re.compile(r"s([0-9]{1,10})-[0-9a-f]{8}")


def lines(sample: Iterable[Drawn], settings: Settings) -> Iterator[str]:
    def row(drawn: Drawn) -> tuple[str, ...]:
        card = blind_card(drawn.record, settings)
        said = card.sentence or " ".join(each.summary for each in card.findings)
        about = card.language, card.task, card.subject.id, card.target.id
        return _key(drawn), card.claim, "", "", said, card.source_url or "", *about

    return csv_and_json.csv_lines(COLUMNS, map(row, sample))


def read(path: Path) -> CsvTable | None:
    """None if the file is no sheet of the spot check."""
    return read_table(path, lambda header: {"key", "verdict"} <= {*header} and "decision" not in header)


def import_verdicts(engine: Engine, path: Path, table: CsvTable, settings: Settings, *, check: bool) -> Counter[str]:
    """How many rows had each result. With `check`, nothing is kept."""
    results, problems = Counter[str](), []
    with writing(engine) as connection:
        for line, cells in table.records(("key", "verdict"), ("comment", "claim")):
            try:
                if cells["key"] or cells["verdict"]:  # not the notes and sums
                    results[_record(connection, cells, settings.review.name)] += 1
            except (Refusal, ValueError) as problem:
                problems.append(f"{path}, line {line}: {problem}")
        if problems:
            raise UsageError(refusal(problems, []))
        if check:
            connection.rollback()
    if not check:
        propose_removals(engine, Policy.of(settings))
    return results


def _record(connection: Connection, cells: dict[str, str], name: str) -> str:
    if (word := cells["verdict"].casefold()) in UNDECIDED:
        return "without a verdict"
    if word not in WORDS:
        raise ValueError(f"“{word[:40]}” is not a verdict: write right or wrong, or leave it empty")
    key = _KEY.fullmatch(cells["key"].lower())
    if not (key and (drawn := find_drawn(connection, int(key[1]))) and _key(drawn) == key[0]):
        raise ValueError(
            f"“{cells['key'][:40]}” is not a key of this database's spot check, or its proposal has changed"
        )
    is_new = judge(connection, drawn, WORDS[word], name, cells.get("comment", ""))
    return WORDS[word] if is_new else "recorded before"


def _key(drawn: Drawn) -> str:
    record, proposal = drawn.record, drawn.record.proposal
    return f"s{drawn.id}-{key_fingerprint(record.wiki, proposal.task, *ends_of(proposal), '', proposal.directions)}"
