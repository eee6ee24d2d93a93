"""An entity's JSON, decoded without what the bot never looks at, and made into an `Item`."""

import re
from datetime import UTC, datetime
from typing import Any

import msgspec

from bot.domain.bearings import course
from bot.domain.places import VARIANTS, Absence, Item, Point, Statement, Unavailable, site_language
from bot.domain.statement_json import Json, snak_as_text
from bot.domain.wikidata_ids import Vocabulary

SITES = tuple(Vocabulary().wikipedias)
"""The Wikipedias that the bot can read. An item keeps its links to these, and its names in their languages."""
LABEL_LANGUAGES = (*map(site_language, SITES), "mul", *(code for codes in VARIANTS.values() for code in codes))
EARTH = ("Q2", "")
SQUARE_KILOMETRES = {"Q712226": 1.0, "Q35852": 0.01, "Q25343": 1e-6, "Q232291": 2.59, "Q81292": 0.004047}
"""The square kilometres in each unit of area: square kilometre, hectare, square metre, square mile and acre."""


def parse_item(entity: Json, ids: Vocabulary, asked: str | None = None) -> Item | Unavailable:
    """`asked` is the id that the entity was filed under; another id inside means that it was merged."""
    try:
        if "missing" in entity:
            return Unavailable(Absence.MISSING)
        if "redirects" in entity or (asked and entity["id"] != asked):
            return Unavailable(Absence.MERGED, entity["id"])
        # PHP writes an empty object as [], hence `or {}`.
        labels, aliases, sitelinks, claims = (entity.get(k) or {} for k in ("labels", "aliases", "sitelinks", "claims"))
        countries = [s for s in _statements(claims, ids.country, ids) if s.current]
        country = min(countries, key=lambda s: (s.rank != "preferred", s.partial), default=None)
        descriptions = entity.get("descriptions") or {}
        point, blur = _position(claims, ids)
        return Item(
            id=entity["id"],
            labels={code: str(labels[code]["value"]) for code in LABEL_LANGUAGES if code in labels},
            aliases={
                code: tuple(str(a["value"]) for a in aliases[code]) for code in LABEL_LANGUAGES if code in aliases
            },
            sitelinks={site: str(sitelinks[site]["title"]) for site in SITES if site in sitelinks},
            borders=_statements(claims, ids.shares_border, ids),
            located_in=_statements(claims, ids.located_in, ids),
            classes=_statements(claims, ids.instance_of, ids),
            country=country.target if country else None,
            point=point,
            shape_page=_text(_best(claims, ids.shape, ids)),
            geonames=_text(_best(claims, ids.geonames, ids)),
            dissolved=any(_has_come(each["mainsnak"]) for each in _current(claims, ids.dissolved, ids)),
            descriptions={code: str(descriptions[code]["value"]) for code in LABEL_LANGUAGES if code in descriptions},
            blur=blur,
            area=_area(_best(claims, ids.area, ids)),
            official_languages=tuple(
                s.target for s in _statements(claims, ids.official_language, ids) if s.current and s.target
            ),
            language_code=_text(_best(claims, ids.language_code, ids)),
            subclass_of=tuple(s.target for s in _statements(claims, ids.subclass_of, ids) if s.current and s.target),
        )
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        return Unavailable(Absence.REFUSED, f"not a Wikibase entity ({type(error).__name__}: {error})")


def current_texts(entity: Json, property_id: str, ids: Vocabulary) -> list[str]:
    """The entity's present values of a property that holds text, such as an official code."""
    return [*filter(None, map(_text, _values(entity.get("claims") or {}, property_id, ids)))]


def item_id(snak: Json) -> str | None:
    """The item that a snak names. Old entities give only its number."""
    if snak["snaktype"] != "value":
        return None
    value = snak["datavalue"]["value"]
    return str(value.get("id") or f"Q{value['numeric-id']}")


def parse_statement(statement: Json, ids: Vocabulary) -> Statement:
    qualifiers = statement.get("qualifiers") or {}
    cited = {property_id for reference in statement.get("references", ()) for property_id in reference["snaks"]}
    is_a_border = statement["mainsnak"].get("property") == ids.shares_border
    kept = (snak for name, snaks in qualifiers.items() if is_a_border and name != ids.direction for snak in snaks)
    return Statement(
        id=str(statement["id"]),
        target=item_id(statement["mainsnak"]),
        rank=statement.get("rank", "normal"),
        ended=_ended(statement, ids),
        directions=tuple(item_id(snak) for snak in qualifiers.get(ids.direction, ())),
        imported=ids.import_url in cited,
        referenced=bool(statement.get("references")),
        future=_future(statement, ids),
        partial=ids.applies_to_part in qualifiers,
        plain_direction=ids.plain_direction in qualifiers,
        from_wikipedia=not cited.isdisjoint((ids.imported_from, ids.import_url)),
        inferred=not cited.isdisjoint((ids.heuristic, ids.inferred_from)),
        qualifiers=tuple(map(snak_as_text, kept)),
    )


def _statements(claims: Json, property_id: str, ids: Vocabulary) -> tuple[Statement, ...]:
    return tuple(parse_statement(statement, ids) for statement in claims.get(property_id, ()))


def _has_come(snak: Json) -> bool:
    """Whether a date is today or earlier. An unknown one is taken to be; "no value" never comes."""
    if snak["snaktype"] != "value":
        return bool(snak["snaktype"] == "somevalue")
    year, month, day = map(int, snak["datavalue"]["value"]["time"].partition("T")[0].rsplit("-", 2))
    return (year, month, day) <= datetime.now(UTC).timetuple()[:3]


def _qualifiers(statement: Json, property_id: str) -> list[Json]:
    return list((statement.get("qualifiers") or {}).get(property_id, ()))


def _ended(statement: Json, ids: Vocabulary) -> bool:
    return any(map(_has_come, _qualifiers(statement, ids.end_time)))


def _future(statement: Json, ids: Vocabulary) -> bool:
    return any(snak["snaktype"] == "value" and not _has_come(snak) for snak in _qualifiers(statement, ids.start_time))


def _current(claims: Json, property_id: str, ids: Vocabulary) -> list[Json]:
    """The statements that hold today, for the whole item."""
    return [
        statement
        for statement in claims.get(property_id, ())
        if statement.get("rank") != "deprecated"
        and not (_ended(statement, ids) or _future(statement, ids) or _qualifiers(statement, ids.applies_to_part))
    ]


def _values(claims: Json, property_id: str, ids: Vocabulary) -> list[Any]:
    """The values of the current statements of the best rank."""
    current = [each for each in _current(claims, property_id, ids) if each["mainsnak"]["snaktype"] == "value"]
    preferred = [each for each in current if each.get("rank") == "preferred"]
    return [each["mainsnak"]["datavalue"]["value"] for each in preferred or current]


def _best(claims: Json, property_id: str, ids: Vocabulary) -> Any:
    return next(iter(_values(claims, property_id, ids)), None)


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None


def _position(claims: Json, ids: Vocabulary) -> tuple[Point | None, float]:
    """The most precise of the coordinates, and how far off it may be."""
    values = _values(claims, ids.coordinates, ids)
    points = [(point, abs(float(value.get("precision") or 0))) for value in values if (point := _point(value))]
    if not points:
        return None, 0.0
    best, precision = min(points, key=lambda each: each[1])
    # Twice the disagreement: only from that far away do all the coordinates lie in much the same direction.
    return best, max([precision, *(2 * (course(best, other)[1] - coarse) for other, coarse in points if other != best)])


def _point(value: Json) -> Point | None:
    """None for a point that is not on Earth, and for 0/0, which imports leave where they had no position."""
    longitude, latitude = point = float(value["longitude"]), float(value["latitude"])
    on_earth = _id_in(value.get("globe")) in EARTH and abs(latitude) <= 90 and abs(longitude) <= 360
    return point if on_earth and any(point) else None


def _area(value: Json | None) -> float | None:
    if not value or (unit := _id_in(value.get("unit"))) not in SQUARE_KILOMETRES:
        return None
    return max(float(value["amount"]), 0) * SQUARE_KILOMETRES[unit] or None


def _id_in(uri: str | None) -> str:
    return (uri or "").rpartition("/")[2]


_parts = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_claims = msgspec.json.Decoder(dict[str, msgspec.Raw] | list[Any] | str | float | bool | None).decode
"""Whatever is no object is left for `parse_item` to judge. PHP writes an empty one as []."""


def decode_entity(data: bytes | msgspec.Raw, ids: Vocabulary) -> Json:
    """It keeps the statements of the properties that the vocabulary names. The others are most of an entity."""
    parts = _parts(data)
    claims = _claims(parts.pop("claims", b"{}"))
    if isinstance(claims, dict):
        named = (value for value in vars(ids).values() if isinstance(value, str) and value in claims)
        claims = {prop: msgspec.json.decode(claims[prop]) for prop in named}
    return {name: msgspec.json.decode(part) for name, part in parts.items()} | {"claims": claims}


def is_dated_ahead(entity: Json) -> bool:
    """Whether a statement starts or ends this year or later, so that the same revision may soon read differently."""
    snaks = [
        (statement.get("mainsnak"), statement.get("qualifiers"))
        for statements in (entity["claims"] or {}).values()
        for statement in statements
    ]
    years = re.findall(rb'"time":"\+([0-9]+)', msgspec.json.encode(snaks))
    return any(int(year) >= datetime.now(UTC).year for year in years)
