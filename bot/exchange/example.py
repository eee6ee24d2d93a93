"""One statement before and after the bot's edit, as wikitext for the request for approval."""

from collections.abc import Iterable, Iterator

from bot.domain.compass import Direction
from bot.domain.references import citing_article, citing_inference, quotes_for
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

    reference = ", ".join(map(_snak, _reference(record, settings)))
    before = "<br>".join(lines(proposal.replaces)) if proposal.statement else "no such statement"
    return before, "<br>".join([*lines(record.directions), *([f"reference: {reference}"] if reference else [])])


def _reference(record: Record, settings: Settings) -> list[Json]:
    proposal, ids = record.proposal, settings.ids
    for quote in quotes_for(proposal, record.directions)[:1]:
        if quote.site in ids.wikipedias and (url := revision_url(quote, settings)):
            return citing_article(proposal, quote, url, record.updated, ids)
    return citing_inference(proposal, record.directions, ids)


def _snak(snak: Json) -> str:
    value, item = snak["datavalue"]["value"], entity_in(snak)
    if item:
        shown = wikitext.item(item)
    else:
        shown = wikitext.link(value, "the revision") if isinstance(value, str) else value["time"][1:11]
    return f"{wikitext.property_(snak['property'])} {shown}"
