"""Gathering all that decides a place's proposal: what its article says, and the units around it."""

from collections.abc import Sequence
from functools import partial
from itertools import islice

from msgspec import Struct, structs

from bot.domain.age_rule import AgeRule, is_too_new
from bot.domain.coverage_gaps import Search
from bot.domain.evidence import Quote, Span, Stance
from bot.domain.places import Article, Item, Unavailable
from bot.domain.proposals import Reason
from bot.partof.administrative_units import MUNICIPAL, UnitKind, Units
from bot.partof.german import SITE
from bot.partof.german.mentions import Mention, mentions_in, titles_for
from bot.partof.german.reader import read
from bot.partof.relations import Level, Opening
from bot.settings.part_of import PartOfSettings
from bot.sources.base import Source
from bot.sources.parent_units import fetch_upwards, parents
from bot.text.page import lead_sentences


class Claim(Struct, frozen=True):
    """What an article says about its subject's parent."""

    level: Level
    mention: Mention
    quote: Quote
    titles: tuple[str, ...]
    """The pages that the parent may have."""
    county_titles: tuple[str, ...]
    """For a suburb: the possible pages of the counties that the sentence names after its municipality."""


class Dossier(Struct, frozen=True):
    subject: str
    claim: Claim | Reason
    """Or why there is none."""
    candidates: tuple[str, ...]
    counties: tuple[str, ...]
    units: dict[str, Item]
    """All of these items, and everything above them."""
    searched: tuple[Search, ...] = ()
    """The article, if it was read and states no parent."""


def gather(source: Source, subjects: Sequence[Item], settings: PartOfSettings, rule: AgeRule) -> dict[str, Dossier]:
    known = fetch_upwards(source, (parent for item in subjects for parent in parents(item)))
    known |= {item.id: item for item in subjects}
    units = Units(known, settings)
    obstacles = {item.id: _obstacle(item, units, settings) for item in subjects}
    leads = source.leads(SITE, [item.sitelinks[SITE] for item in subjects if not obstacles[item.id]])
    read_claim = partial(_claim, units=units, settings=settings, rule=rule)
    claims = {item.id: obstacles[item.id] or read_claim(item, leads[item.sitelinks[SITE]]) for item in subjects}
    ages = {id_: claim.quote.stood_days for id_, claim in claims.items() if isinstance(claim, Claim)}
    young = [item for item in subjects if not settings.always_review and is_too_new(ages.get(item.id), rule.days)]
    settled = source.settled(SITE, [item.sitelinks[SITE] for item in young]) if young else {}
    for item in young:
        latest, older = claims[item.id], read_claim(item, settled[item.sitelinks[SITE]])
        if isinstance(latest, Claim) and isinstance(older, Claim) and _undated(older) == _undated(latest):
            claims[item.id] = older
    stated = [claim for claim in claims.values() if isinstance(claim, Claim)]
    linked = source.linked_items(SITE, sorted({title for each in stated for title in each.titles + each.county_titles}))
    known |= fetch_upwards(source, linked.values())

    def items_of(titles: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(linked[title] for title in titles if title in linked))

    dossiers = {}
    for id_, claim in claims.items():
        candidates, counties = map(
            items_of, (claim.titles, claim.county_titles) if isinstance(claim, Claim) else ((), ())
        )
        needed = {unit for start in (id_, *candidates, *counties) for unit in (start, *units.above(start))}
        slim = {unit: structs.replace(known[unit], borders=(), aliases={}) for unit in sorted(needed & known.keys())}
        if isinstance(claim, Search):
            dossiers[id_] = Dossier(id_, Reason("the article's opening states no parent"), (), (), slim, (claim,))
        else:
            dossiers[id_] = Dossier(id_, claim, candidates, counties, slim)
    return dossiers


def _undated(claim: Claim) -> Claim:
    return structs.replace(claim, quote=structs.replace(claim.quote, revision=0, stood_days=None))


def _obstacle(item: Item, units: Units, settings: PartOfSettings) -> Reason | None:
    """Why the article need not be read."""
    rank = units.rank(item.id)
    if item.country not in (None, settings.country):
        return Reason("the place lies in another country")
    if rank in (UnitKind.ABANDONED, UnitKind.INDEPENDENT_CITY, UnitKind.COUNTY):
        return Reason("places of this class need no municipality or county", rank)
    if rank is UnitKind.OTHER and item.dissolved:
        return Reason("the place no longer exists")
    if any(each.current and not each.target for each in item.located_in):
        return Reason("an editor has set the parent to none or unknown")
    enough = (UnitKind.COUNTY,) if rank is UnitKind.MUNICIPALITY else MUNICIPAL
    if reached := sorted(unit for unit in units.above(item.id) - {item.id} if units.rank(unit) in enough):
        return Reason("an existing statement already leads to the parent", units.place(reached[0]).label)
    return None if SITE in item.sitelinks else Reason("no German article")


def _claim(
    item: Item, article: Article | Unavailable, units: Units, settings: PartOfSettings, rule: AgeRule
) -> Claim | Search | Reason:
    if isinstance(article, Unavailable):
        return Reason(f"the article is {article.why}", article.detail)
    if article.item != item.id:
        return Reason("the sitelink leads to another item's article", article.title)
    opening = [(sentence, mentions_in(sentence)) for sentence in islice(lead_sentences(article), settings.sentences)]
    text = " ".join(sentence.text for sentence, _ in opening)
    relation = read(Opening(article.title, text, [each.text for _, mentions in opening for each in mentions]))
    offset = 0
    for sentence, mentions in opening if relation else ():
        assert relation
        start, end = relation.start - offset, relation.end - offset
        if mention := next((each for each in mentions if each.start < end and start < each.end), None):
            spans = (Span(mention.start, mention.end, "place"),)
            quote = Quote(SITE, article.title, article.revision, sentence.text, spans, stance=Stance.SOURCE)
            quote = structs.replace(quote, stood_days=rule.stood(article.timestamp))
            later = [each for each in mentions if each.start > mention.start]
            nearby = [each.target or each.text for each in later[:3]]
            nearby += [unit.sitelinks.get(SITE, "") for id_ in parents(item) if (unit := units.items.get(id_))]
            counties = [each for each in later if each.is_county and relation.level is Level.SUBURB_OF]
            county_titles = tuple(title for each in counties for title in _titles(each, []))
            titles = _titles(mention, list(filter(None, nearby)))
            return Claim(relation.level, mention, quote, titles, county_titles)
        offset += len(sentence.text) + 1
    nearest = max(opening, key=lambda each: bool(each[1]))[0].text if opening else ""  # the first that names a place
    return Search(SITE, article.title, ("",), nearest)


def _titles(mention: Mention, nearby: list[str]) -> tuple[str, ...]:
    return (mention.target,) if mention.target else tuple(titles_for(mention, nearby))
