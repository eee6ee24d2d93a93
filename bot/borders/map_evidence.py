"""Where one place lies from another, if the map can be trusted.

Here the map supports or contradicts a direction; `map/` proposes one. The geometry libraries load only for a shape.
"""

import math
from collections.abc import Sequence
from itertools import combinations
from statistics import median_low
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct, msgpack
from msgspec.structs import replace

from bot.borders import doubts
from bot.domain.bearings import CONTRADICTS_BEYOND, SAME_SPOT, Survey, course
from bot.domain.compass import angle_between, in_words
from bot.domain.places import KM_PER_DEGREE, Item, Outline, Place
from bot.domain.proposals import Reason

if TYPE_CHECKING:
    from bot.borders.shape_geometry import Territory

# A place's reach is how far from its point it may still have a border, in degrees.
REACH_PER_WIDTH = 3.0
"""A place with a known area reaches this many times the side of a square of that area: enough even for Chile."""
REACH_PER_SPREAD = 2.0
"""A place without an area reaches this many times the median distance between its neighbours."""
REACH_UNKNOWN = 6.0
REACH_UNKNOWN_COUNTRY = 30.0
REACH_OVER_SEA = 5.0
"""Added for a country, since countries also border each other over the sea."""


class MappedPlace(Struct, frozen=True):
    """A place with all that is known of where it lies."""

    place: Place
    blur: float = 0.0
    reach: float = REACH_UNKNOWN
    is_country: bool = False
    shape: bytes | None = None
    """GeoJSON as MessagePack, which takes a tenth of the memory."""


class BorderMap(NamedTuple):
    """The map of one border."""

    subject: Place
    neighbour: Place
    survey: Survey | None
    flaw: Reason | None = None
    """Why there is no survey."""


def reach_of(item: Item, neighbours: Sequence[Item], *, is_country: bool) -> float:
    if item.area:
        return REACH_PER_WIDTH * math.sqrt(item.area) / KM_PER_DEGREE
    points = [neighbour.point for neighbour in neighbours if neighbour.point][:8]
    if len(points) >= 3:
        return REACH_PER_SPREAD * median_low(course(*pair)[1] for pair in combinations(points, 2))
    return REACH_UNKNOWN_COUNTRY if is_country else REACH_UNKNOWN


class BorderMaps:
    """Works out the map of each border, and prepares the shape of each place only once."""

    def __init__(self) -> None:
        self._territories: dict[str, Territory | None] = {}

    def of(self, subject: MappedPlace, neighbour: MappedPlace) -> BorderMap:
        ours, theirs = self._territory(subject), self._territory(neighbour)
        ours, theirs = _own(subject, ours, neighbour, theirs), _own(neighbour, theirs, subject, ours)
        here = ours.centre if ours else subject.place.point
        there = theirs.centre if theirs else neighbour.place.point
        if not (here and there):
            places = _drawn(subject, ours), _drawn(neighbour, theirs)
            lost = in_words(place.label for place in places if not place.point)
            return BorderMap(*places, None, doubts.NO_LOCATION._replace(detail=lost))

        bearing, distance = course(here, there)
        survey = Survey("coordinates", (bearing,)) if distance > SAME_SPOT else None
        gap, places = distance, (subject.place, neighbour.place)
        if ours or theirs:
            from bot.borders.shape_geometry import Territory, meet

            one, other = ours or Territory.at(here), theirs or Territory.at(there)
            survey, gap, outlines = meet(one, other)
            places = _drawn(subject, ours, outlines[0]), _drawn(neighbour, theirs, outlines[1])
            if any(a.encloses(b) or a.covers(b) for a, b in ((one, other), (other, one))):
                return BorderMap(*places, None, doubts.ENCLAVE)
            if _points_disagree(subject.place, neighbour.place, bearing):
                return BorderMap(*places, None, doubts.SHAPE_AGAINST_POINTS)

        sides = (subject, ours), (neighbour, theirs)
        if blurred := [each.place.label for each, shape in sides if not shape and each.blur > distance]:
            return BorderMap(*places, None, doubts.BLURRED._replace(detail=in_words(blurred)))
        if gap > sum((shape.span if shape else each.reach) + REACH_OVER_SEA * each.is_country for each, shape in sides):
            return BorderMap(*places, None, doubts.TOO_FAR_APART._replace(detail=f"{gap * KM_PER_DEGREE:,.0f} km"))
        return BorderMap(*places, survey, None if survey else doubts.SAME_POSITION)

    def _territory(self, position: MappedPlace) -> "Territory | None":
        if not position.shape:
            return None
        from bot.borders.shape_geometry import Territory

        place = position.place
        if place.id not in self._territories:
            self._territories[place.id] = Territory.of(msgpack.decode(position.shape), place.point, position.blur)
        return self._territories[place.id]


def _own(
    place: MappedPlace, shape: "Territory | None", neighbour: MappedPlace, theirs: "Territory | None"
) -> "Territory | None":
    """The shape, unless it is a parent's: it covers the neighbour, who is nearer to the place than its middle is."""
    here, there = place.place.point, neighbour.place.point
    if not (shape and here and there) or course(here, shape.centre)[1] <= course(here, there)[1]:
        return shape
    return None if shape.covers(theirs or shape.at(there)) else shape


def _points_disagree(subject: Place, neighbour: Place, bearing: float) -> bool:
    if not (subject.point and neighbour.point):
        return False
    by_points, distance = course(subject.point, neighbour.point)
    return distance > SAME_SPOT and angle_between(by_points, bearing) > CONTRADICTS_BEYOND


def _drawn(position: MappedPlace, territory: "Territory | None", outline: Outline = ()) -> Place:
    place = position.place
    if not territory:
        return place
    return replace(place, point=place.point or territory.centre, outline=outline or territory.outline())
