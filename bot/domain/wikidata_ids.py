"""The ids of the properties and items that the bot reads and writes. The defaults are Wikidata's."""

from collections.abc import Iterable
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, ConfigDict, StringConstraints, field_validator

from bot.domain.compass import Direction

ItemId = Annotated[str, StringConstraints(pattern=r"^Q[1-9][0-9]*$")]
PropertyId = Annotated[str, StringConstraints(pattern=r"^P[1-9][0-9]*$")]

Language = Literal["en", "de", "fr", "es", "it", "pt", "nl", "pl", "ru", "ca"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
"""The languages whose prose is read, and whose Wikipedias are read by default."""


class Section(BaseModel):
    """A group of settings."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Vocabulary(Section):
    shares_border: PropertyId = "P47"
    direction: PropertyId = "P654"
    plain_direction: PropertyId = "P560"
    applies_to_part: PropertyId = "P518"
    located_in: PropertyId = "P131"
    instance_of: PropertyId = "P31"
    subclass_of: PropertyId = "P279"
    country: PropertyId = "P17"
    continent: PropertyId = "P30"
    start_time: PropertyId = "P580"
    end_time: PropertyId = "P582"
    dissolved: PropertyId = "P576"
    coordinates: PropertyId = "P625"
    shape: PropertyId = "P3896"
    area: PropertyId = "P2046"
    official_language: PropertyId = "P37"
    language_code: PropertyId = "P424"
    geonames: PropertyId = "P1566"
    imported_from: PropertyId = "P143"
    import_url: PropertyId = "P4656"
    retrieved: PropertyId = "P813"
    inferred_from: PropertyId = "P3452"
    stated_in: PropertyId = "P248"
    heuristic: PropertyId = "P887"
    from_coordinates: ItemId = "Q96623327"
    from_shapes: ItemId = "Q96623327"
    points: dict[Direction, ItemId] = {
        Direction.N: "Q659",
        Direction.NE: "Q6497686",
        Direction.E: "Q684",
        Direction.SE: "Q6452640",
        Direction.SSE: "Q12258965",
        Direction.S: "Q667",
        Direction.SSW: "Q12258966",
        Direction.SW: "Q2381698",
        Direction.W: "Q679",
        Direction.NW: "Q5491373",
    }
    wikipedias: dict[str, ItemId] = {
        "enwiki": "Q328",
        "dewiki": "Q48183",
        "frwiki": "Q8447",
        "eswiki": "Q8449",
        "itwiki": "Q11920",
        "ptwiki": "Q11921",
        "nlwiki": "Q10000",
        "plwiki": "Q1551807",
        "ruwiki": "Q206855",
        "cawiki": "Q199693",
        "jawiki": "Q177837",
    }

    @field_validator("wikipedias")
    @classmethod
    def _completed(cls, given: dict[str, str]) -> dict[str, str]:
        """A part of Wikidata's table stands for all of it. Another Wikibase's table is left as it is."""
        usual: dict[str, str] = cls.model_fields["wikipedias"].default
        return usual if given and given.items() <= usual.items() else given

    def point_of(self, item: str | None) -> Direction | None:
        return next((point for point, point_item in self.points.items() if point_item == item), None)

    def points_of(self, items: Iterable[str | None]) -> tuple[Direction, ...]:
        """Without the values that are no known compass point."""
        return tuple(filter(None, map(self.point_of, items)))
