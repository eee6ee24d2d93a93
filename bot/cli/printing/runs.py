"""What a run shows: progress on standard error, results on standard output."""

import logging
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace
from typer import echo, style

from bot.domain.compass import in_words
from bot.domain.evidence import Quote, article_name
from bot.domain.proposals import Proposal
from bot.domain.write_thresholds import Decision, Verdict
from bot.util.terminal_text import printable

COLOURS = {Decision.WRITE: "green", Decision.REVIEW: "yellow", "place": "cyan", "direction": "magenta"}
MAX_ROWS = 1000 if sys.stdout.isatty() else 60
LOG_EVERY = 30  # seconds


@contextmanager
def progress() -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the number of places just done: a spinner on a terminal, else log lines."""
    done, said = 0, time.monotonic()
    status = None

    def advance(places: int) -> None:
        nonlocal done, said
        done += places
        if status:
            status.update(f"Reading: {done:,} places done")
        elif time.monotonic() - said >= LOG_EVERY:
            logging.getLogger(__name__).info("%s places done", f"{done:,}")
            said = time.monotonic()

    if not sys.stderr.isatty():
        yield advance
        return
    from rich.console import Console

    status = Console(stderr=True).status("Reading (the first run downloads the model)")
    with status:
        yield advance


def show_proposals(results: Sequence[tuple[Proposal, Verdict]], total: int) -> None:
    """A table of the first proposals, grouped under the sentence that they were read from."""
    groups: dict[tuple[str, str], list[tuple[Proposal, Verdict]]] = {}
    for proposal, verdict in results:
        sentence = proposal.quotes[0].sentence if proposal.quotes else ""
        groups.setdefault((proposal.subject.id, sentence), []).append((proposal, verdict))
    width = min(30, max((len(p.target.label) for p, _ in results if p.target), default=0))
    for group in groups.values():
        first = group[0][0]
        heading = style(printable(f"{first.subject.label} ({first.subject.id})"), bold=True)
        if quotes := [proposal.quotes[0] for proposal, _ in group if proposal.quotes]:
            quote = quotes[0]
            is_usual = quote.side == "subject" and quote.language == "en"
            source = "" if is_usual else f", from the {article_name(quote.site, quote.title)}"
            heading += f"{printable(source)}: {_highlighted(quotes)}"
        echo(heading)
        for proposal, verdict in group:
            target = proposal.target.label if proposal.target else ""
            answer = proposal.task.about.answer.format(directions=in_words(proposal.directions))
            why = "" if verdict.decision is Decision.WRITE else f"  {verdict.reason}"
            row = printable(f"{target:{width}}  {answer:16} {proposal.confidence:.3f}{why}")
            echo(style(f"  {verdict.decision.word:9}", COLOURS[verdict.decision]) + row)
    if total > len(results):
        print(f"… and {total - len(results):,} more: see the log, or `borderbot review`.")
    if results:
        print()


def _highlighted(quotes: Sequence[Quote]) -> str:
    together = replace(quotes[0], spans=tuple(span for quote in quotes for span in quote.spans))
    return "".join(
        style(printable(text), COLOURS[kind]) if kind else printable(text) for text, kind in together.fragments
    )


def show_counts(counts: Counter[tuple[Decision, str]]) -> None:
    for decision in Decision:
        reasons = [(number, kind) for (each, kind), number in counts.most_common() if each is decision]
        print(f"{sum(number for number, _ in reasons):>7,} {decision.word}")
        for number, kind in reasons if decision is not Decision.WRITE else ():
            print(f"{number:>15,} {kind}")
