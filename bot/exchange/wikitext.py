"""Wikitext in which outside text stays text."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from bot.domain.compass import in_words
from bot.review.card_data import Card, percent, status_in_words

_ENDS_A_LINK = re.compile(r"""[ \t\r\n\[\]{}|<>"'~]""")


@lru_cache(1024)
def text(outside: str) -> str:
    return f"<nowiki>{html.escape(' '.join(outside.split()), quote=False)}</nowiki>" if outside else ""


def link(url: str | None, label: str) -> str:
    safe = url and _ENDS_A_LINK.sub(lambda found: f"%{ord(found[0]):02X}", url)
    return f"[{safe} {text(label)}]" if safe else text(label)


def item(id_: str) -> str:
    """Wikidata's template, which shows the label in the reader's language."""
    return f"{{{{Q|{id_[1:]}}}}}" if re.fullmatch(r"Q[0-9]+", id_) else text(id_)


def property_(id_: str) -> str:
    return f"{{{{P|{id_[1:]}}}}}"


def table(headings: Iterable[str], rows: Iterable[Iterable[str]], footer: Sequence[str] = ()) -> Iterator[str]:
    before, after = _frame(headings, footer)
    yield before
    yield from map(_row, rows)
    yield after


def _frame(headings: Iterable[str], footer: Sequence[str] = ()) -> tuple[str, str]:
    last = '|- class="sortbottom"\n! ' + " !! ".join(footer) + "\n" if footer else ""
    return '{| class="wikitable sortable"\n! ' + " !! ".join(headings) + "\n", last + "|}\n"


def _row(cells: Iterable[str]) -> str:
    return "|-\n| " + " || ".join(cells) + "\n"


def claim(card: Card, *, templates: bool = False) -> str:
    """The places are links, or with `templates` stand as {{Q|…}}."""
    subject, target = (
        item(place.id) if templates else link(url, place.label)
        for place, url in ((card.subject, card.subject_url), (card.target, card.target_url))
    )
    words = card.task.about.wording(card.directions).format(
        subject=subject, target=target, directions=in_words(card.directions)
    )
    return words + (f" (in place of {in_words(card.replaces)})" if card.replaces else "")


def source(card: Card) -> str:
    return " ".join(
        f"{text(each.quote.sentence)} ({each.quote.language}: {link(each.url, each.quote.title)})"
        for each in card.sources
        if each.quote
    )


def other_accounts(card: Card) -> str:
    """What the other articles, the map and the statement back say."""
    return "<br>".join(
        f"{each.evidence.stance}: {text(each.summary)}"
        + (f" {link(each.url, each.quote.sentence)}" if each.quote else "")
        for each in card.checks
    )


PROPOSALS_FRAME = _frame(("Proposal", "Status", "Confidence", "Why it waits", "Sentence", "Other evidence"))


def proposal_rows(cards: Iterable[Card]) -> Iterator[str]:
    for card in cards:
        verdict = status_in_words(card.status), percent(card.confidence), text("; ".join(card.reasons))
        yield _row((claim(card), *verdict, source(card), other_accounts(card)))
