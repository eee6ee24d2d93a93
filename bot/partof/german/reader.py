"""The default reader: a shallow parse that answers only when the text leaves no choice."""

from bot.partof.german import names
from bot.partof.german.claims import Claims, Container
from bot.partof.german.clauses import segments
from bot.partof.german.discourse import claims_of
from bot.partof.german.nouns import PLACES, Kind
from bot.partof.german.tokens import tokenize
from bot.partof.relations import Level, Opening, Relation


def read(opening: Opening) -> Relation | None:
    """The municipality of a suburb or the county of a municipality, where the text states it for today."""
    claims = claims_of(segments(tokenize(opening)))
    kinds = claims.kinds
    if claims.abandoned or ((kinds or claims.former) and not _is_place(claims)):
        return None  # a mountain, a Samtgemeinde, a village that is no more
    if Kind.MUNICIPALITY in kinds and Kind.SUBURB not in kinds:
        if claims.no_county or claims.dissolved or any(map(_may_be_municipality, claims.containers)):
            return None
        return _only(Level.MUNICIPALITY_IN, [each for each in claims.containers if each.kind is Kind.COUNTY])
    return _only(Level.SUBURB_OF, _municipalities(claims))


def _is_place(claims: Claims) -> bool:
    """A former municipality or suburb is still a place; a former village may not be."""
    return bool(claims.kinds & PLACES or claims.former & {Kind.MUNICIPALITY, Kind.SUBURB})


def _may_be_municipality(container: Container) -> bool:
    if not container.name or names.is_region(container.name.word):
        return False
    return container.kind is Kind.MUNICIPALITY or (container.kind is None and not container.loose)


def _municipalities(claims: Claims) -> list[Container]:
    """The containers that are most surely municipalities."""
    called_so = [each for each in claims.containers if each.kind is Kind.MUNICIPALITY]
    bare = [
        (each, names.is_municipality(each.name.word))
        for each in claims.containers
        if each.kind is None and each.name and not each.remote and not names.is_region(each.name.word)
    ]
    is_part = _is_place(claims)
    known = [each for each, is_known in bare if is_known and (is_part or not each.loose)]
    unknown = [each for each, is_known in bare if is_part and not is_known and not each.loose]
    if not any(each.kind is Kind.MUNICIPALITY and not each.remote for each in called_so) and (known or unknown):
        # "von Aach und Bach" leaves a choice; "von Rüdinghausen, Witten" climbs to the municipality.
        return known if known and all(each.loose for each in known) else known + unknown
    return called_so


def _only(level: Level, containers: list[Container]) -> Relation | None:
    containers = [each for each in containers if not each.remote] or containers
    found = {each.name.mention: each.name for each in reversed(containers) if each.name}
    if len(found) != 1:
        return None
    mention, name = found.popitem()
    return Relation(level, mention, name.start, name.end) if mention else None
