"""Turning the chosen proposals into the text of a file. A large export is shared out among the processor's cores."""

import multiprocessing.pool
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.resources import files
from typing import Any, NamedTuple

import jinja2

from bot.exchange import csv_and_json, decision_sheet_columns, wikitext
from bot.review.card_data import Card, card_of
from bot.review.card_html import full_card
from bot.review.template_helpers import add_template_helpers
from bot.settings import Settings
from bot.store.borders import from_rows
from bot.store.database import now
from bot.store.queue import Filter, Queue
from bot.store.write_policy import Policy

SHARED_FROM = 5000
"""Proposals. For fewer, starting more processes does not pay."""
MOST_PROCESSES = 4

Rows = Sequence[Sequence[Any]]


class Layout(NamedTuple):
    frame: Callable[[int], tuple[str, str]]
    """What stands before and after this many proposals."""
    body: Callable[[Iterable[Card], Settings], Iterable[str]]


def _html_frame(total: int) -> tuple[str, str]:
    """What stands before and after the cards."""
    style = "".join(
        files("bot.review").joinpath(f"static/{sheet}.css").read_text("utf-8") for sheet in ("base", "card")
    )
    templates = add_template_helpers(jinja2.Environment(loader=jinja2.PackageLoader("bot.review"), autoescape=True))
    page = templates.get_template("layouts/html_export.html").render(total=total, style=style, made=now())
    before, end, after = page.rpartition("</main>")
    return before, end + after


LAYOUTS = {
    "csv": Layout(
        lambda _: (decision_sheet_columns.HEADER, ""),
        lambda cards, settings: decision_sheet_columns.rows(cards, settings.review.url),
    ),
    "jsonl": Layout(lambda _: ("", ""), lambda cards, _: csv_and_json.json_lines(cards)),
    "wikitable": Layout(lambda _: wikitext.PROPOSALS_FRAME, lambda cards, _: wikitext.proposal_rows(cards)),
    "html": Layout(_html_frame, lambda cards, _: map(full_card, cards)),
}


def export(queue: Queue, wanted: Filter, settings: Settings, form: str) -> tuple[int, Iterator[bytes]]:
    """How many proposals fit, and the file in pieces."""
    ids = queue.ids(wanted)

    def pieces() -> Iterator[bytes]:
        before, after = LAYOUTS[form].frame(len(ids))
        yield before.encode()
        processes = min(os.cpu_count() or 1, MOST_PROCESSES) if len(ids) >= SHARED_FROM else 1
        jobs = ((rows, settings, form) for rows in queue.rows(ids))
        yield from _shared_out(jobs, processes) if processes > 1 else (_render(*job) for job in jobs)
        yield after.encode()

    return len(ids), pieces()


def _render(rows: Rows, settings: Settings, form: str) -> bytes:
    layout, policy = LAYOUTS[form], Policy.of(settings)
    cards = (card_of(record, settings, policy=policy) for record in from_rows(rows, outlines=False))
    return "".join(layout.body(cards, settings)).encode()


def _shared_out(jobs: Iterable[tuple[Rows, Settings, str]], processes: int) -> Iterator[bytes]:
    """In order, and only a few jobs ahead of the writer. The other processes never touch the database."""
    with multiprocessing.Pool(processes, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        coming: deque[multiprocessing.pool.AsyncResult[bytes]] = deque()
        for job in jobs:
            coming.append(pool.apply_async(_render, job))
            if len(coming) > 2 * processes:
                yield coming.popleft().get()
        yield from (result.get() for result in coming)
