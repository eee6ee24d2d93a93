"""One statement before and after the bot's edit, as wikitext for the request for approval."""

from collections.abc import Iterable, Iterator

from bot.domain.compass import Direction
from bot.domain.references import all_references
from bot.domain.statements import Json, entity_in, item_snak
from bot.exchange import wikitext
from bot.review.links import revision_url
from bot.settings import Settings
from bot.store.borders import Record, ends_of


def before_and_after(record: Record, settings: Settings) -> tuple[str, str]:
    proposal, ids = record.proposal, settings.ids
    subject, target = ends_of(proposal)
    value = item_snak(getattr(ids, proposal.task.about.statement_property), target)

    def lines(directions: Iterable[Direction]) -> Iterator[str]:
        yield f"{wikitext.item(subject)} {_snak(value)}"
        points = (ids.points[each] for each in directions if each in ids.points)
        yield from (f"qualifier: {_snak(item_snak(ids.direction, point))}" for point in points)

    url = revision_url(proposal.quotes[0], settings) if proposal.quotes else None
    cited = all_references(proposal, record.directions, url, record.updated, ids)
    references = (f"reference: {', '.join(map(_snak, snaks))}" for snaks in cited)
    before = "<br>".join(lines(proposal.replaces)) if proposal.statement else "no such statement"
    return before, "<br>".join([*lines(record.directions), *references])


def _snak(snak: Json) -> str:
    value, item = snak["datavalue"]["value"], entity_in(snak)
    if item:
        shown = wikitext.item(item)
    else:
        shown = wikitext.link(value, "the revision") if isinstance(value, str) else value["time"][1:11]
    return f"{wikitext.property_(snak['property'])} {shown}"
