"""The reference that an edit carries. `apply` and the QuickStatements export both take it from here."""

import json
from collections.abc import Collection
from datetime import date

from bot.domain.compass import Direction
from bot.domain.evidence import Line, Quote, SharedBorder, Stance, StatementBack
from bot.domain.proposals import Proposal
from bot.domain.statement_json import Json, item_snak, snak
from bot.domain.wikidata_ids import Vocabulary

GREGORIAN = "http://www.wikidata.org/entity/Q1985727"
DAY = 11


def quotes_for(proposal: Proposal, directions: Collection[Direction]) -> tuple[Quote, ...]:
    """The quotes that give these directions. A reviewer may drop some, but one that they add comes from no article."""
    if not set(directions) <= set(proposal.directions):
        return ()
    dropped = set(proposal.directions).difference(directions)
    return tuple(quote for quote in proposal.quotes if not (quote.directions and dropped.issuperset(quote.directions)))


def citing_article(proposal: Proposal, quote: Quote, url: str, read: date, ids: Vocabulary) -> list[Json]:
    """The snaks that cite a revision. A direction that was turned round names the neighbour as inferred from."""
    day = {"time": f"+{read:%Y-%m-%d}T00:00:00Z", "precision": DAY, "calendarmodel": GREGORIAN}
    snaks = [
        item_snak(ids.imported_from, ids.wikipedias[quote.site]),
        snak(ids.import_url, "string", url),
        snak(ids.retrieved, "time", day | {"timezone": 0, "before": 0, "after": 0}),
    ]
    if quote.side == "neighbour" and proposal.target:
        snaks.append(item_snak(ids.inferred_from, proposal.target.id))
    return snaks


def citing_inferences(proposal: Proposal, directions: Collection[Direction], ids: Vocabulary) -> list[list[Json]]:
    """The snaks of a reference for each source that is no article. There are none for a reviewer's own directions."""
    sources = [piece for piece in proposal.evidence if piece.stance is Stance.SOURCE]
    found = [set(piece.directions) for piece in sources if isinstance(piece, Line | StatementBack)]
    by_the_article = {direction for quote in proposal.quotes for direction in quote.directions}
    if not proposal.target or not (set(directions) in found or set(directions) <= by_the_article):
        return []
    cited = []
    for piece in sources:
        if isinstance(piece, StatementBack):
            cited.append([item_snak(ids.inferred_from, proposal.target.id)])
        elif isinstance(piece, Line | SharedBorder):
            heuristic = ids.from_coordinates if isinstance(piece, Line) and piece.basis != "shapes" else ids.from_shapes
            data_sets = (item_snak(ids.stated_in, item) for item in piece.data_sets if item)
            cited.append([item_snak(ids.heuristic, heuristic), *data_sets])
    return [each for number, each in enumerate(cited) if each not in cited[:number]]


def all_references(
    proposal: Proposal, directions: Collection[Direction], url: str | None, read: date, ids: Vocabulary
) -> list[list[Json]]:
    """Those that an edit would carry. `url` is that of the article that it follows."""
    quotes = [quote for quote in quotes_for(proposal, directions)[:1] if quote.site in ids.wikipedias]
    articles = [citing_article(proposal, quote, url, read, ids) for quote in quotes if url]
    return articles + (citing_inferences(proposal, directions, ids) if proposal.task.about.cites_inferences else [])


def followed_statement(proposal: Proposal) -> StatementBack | None:
    """The neighbour's statement, if the edit cites it."""
    sources = (it for it in proposal.evidence if isinstance(it, StatementBack) and it.stance is Stance.SOURCE)
    return next(sources, None) if proposal.task.about.cites_inferences else None


def copied_qualifiers(proposal: Proposal) -> list[Json]:
    """The snaks that a new statement takes over from the neighbour's."""
    backs = (piece for piece in proposal.evidence if isinstance(piece, StatementBack))
    return [json.loads(each) for back in backs for each in back.copied]
