"""What an audit contradicts, as a wikitable for a project page."""

from collections.abc import Iterable, Iterator

from bot.domain.audits import AuditLine
from bot.domain.compass import in_words
from bot.domain.evidence import Evidence, Quote
from bot.domain.proposals import Proposal
from bot.exchange.wikitext import link, table, text
from bot.review.wiki_links import item_url, revision_url
from bot.settings import Settings


def wikitable(contradicted: Iterable[tuple[AuditLine, Proposal]], wiki: str, settings: Settings) -> Iterator[str]:
    def evidence(piece: Evidence, line: AuditLine) -> str:
        words = piece.describe(*line.names)
        return link(revision_url(piece, settings), words) if isinstance(piece, Quote) else text(words)

    def cells(line: AuditLine, correction: Proposal) -> Iterator[str]:
        subject_url = item_url(wiki, line.subject)
        yield link(subject_url and f"{subject_url}#{line.statement}", line.names[0])
        yield link(item_url(wiki, line.neighbour or ""), line.names[1])
        yield in_words(line.directions)
        yield text(f"none: {correction.skipped}") if correction.skipped else in_words(correction.directions)
        yield "<br>".join(evidence(piece, line) for piece in line.evidence)

    headings = "Place", "Neighbour", "Direction now", "Proposed", "Evidence"
    return table(headings, (cells(*each) for each in contradicted))
