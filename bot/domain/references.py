"""The reference that an edit carries. `apply` and the QuickStatements export both take it from here."""

from collections.abc import Collection
from datetime import date

from bot.domain.compass import Direction
from bot.domain.evidence import Line, Quote, Stance, StatementBack
from bot.domain.proposals import Proposal
from bot.domain.statements import Json, item_snak, snak
from bot.domain.vocabulary import Vocabulary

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


def citing_inference(proposal: Proposal, directions: Collection[Direction], ids: Vocabulary) -> list[Json]:
    """The snaks that say how directions were found without an article. There are none for a reviewer's own."""
    source = next((piece for piece in proposal.evidence if piece.stance is Stance.SOURCE), None)
    if not (proposal.target and isinstance(source, Line | StatementBack) and set(source.directions) == set(directions)):
        return []
    if isinstance(source, StatementBack):
        return [item_snak(ids.inferred_from, proposal.target.id)]
    heuristic = item_snak(ids.heuristic, ids.from_shapes if source.basis == "shapes" else ids.from_coordinates)
    return [heuristic, *(item_snak(ids.stated_in, item) for item in source.data_sets if item)]
