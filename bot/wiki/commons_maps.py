"""The polygons on a map page of Commons."""

import msgspec

from bot.domain.places import Absence, Article, Shape, Unavailable

Polygon = list[list[list[float]]]


class _GeoJson(msgspec.Struct):
    type: str
    features: list["_GeoJson"] = []
    geometries: list["_GeoJson"] = []
    geometry: "_GeoJson | None" = None
    coordinates: msgspec.Raw = msgspec.Raw(b"[]")

    def polygons(self) -> list[Polygon]:
        if self.type == "Polygon":
            return [msgspec.json.decode(self.coordinates, type=Polygon)]
        if self.type == "MultiPolygon":
            return msgspec.json.decode(self.coordinates, type=list[Polygon])
        parts = [*self.features, *self.geometries, self.geometry]
        return [polygon for part in parts if part for polygon in part.polygons()]


class _MapPage(msgspec.Struct):
    data: _GeoJson | list[_GeoJson]


def parse_shape(page: Article) -> Shape | Unavailable | None:
    """None where the page has only points, lines or a pointer to OpenStreetMap."""
    try:
        data = msgspec.json.decode(page.text, type=_MapPage).data
        polygons = _GeoJson("FeatureCollection", data if isinstance(data, list) else [data]).polygons()
    except (msgspec.DecodeError, RecursionError) as error:
        return Unavailable(Absence.REFUSED, f"{page.title}: not a map ({error})")
    return {"type": "MultiPolygon", "coordinates": polygons} if polygons else None
