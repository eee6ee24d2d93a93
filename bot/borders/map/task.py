"""The map task: a direction for each border of which no article gives one."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct, msgpack
from msgspec.structs import replace

from bot.borders import doubts
from bot.borders.dossier import Border, Dossier, OwnDirections
from bot.borders.map_evidence import BorderMaps, MappedPlace
from bot.borders.proposal_from_evidence import NEIGHBOUR_ALONE_WITHIN
from bot.borders.task import Borders
from bot.domain.bearings import AGREES_WITHIN, Survey, course
from bot.domain.compass import Direction, angle_between, in_words, opposites
from bot.domain.evidence import ApprovedBack, Bearing, Evidence, Line, Quote, SharedBorder, Stance, StatementBack
from bot.domain.places import Item, Place
from bot.domain.proposals import ARTICLE_FIRST, MAP_NEEDS_REVIEW, NOT_STATED, READER, Proposal, Reason, TaskName
from bot.domain.write_thresholds import broken_conditions
from bot.settings import Settings
from bot.sources.base import Source, Wanted
from bot.sources.shapes import DATA_SET
from bot.util.stopping import Stop

if TYPE_CHECKING:
    from bot.borders.map.common_border import Land

CLEAR, BY_POINTS, DOUBTED = 0.992, 0.98, 0.5
"""Confidences. The first two are how often such a line is within one point of what an article states."""

KEPT_SHAPES = 4096
"""A place's shape is needed again for each of its neighbours, which mostly come soon after it."""

ComingDirections = Callable[[Collection[str]], Mapping[tuple[str, str], tuple[Direction, ...]]]
"""Given some subjects, the directions that are approved or about to be written there, by subject and neighbour."""


class MapDossier(Struct):
    borders: Dossier
    coming: dict[str, tuple[Direction, ...]]
    """By neighbour, the directions towards the subject that are to be written on its item."""


class Chart(NamedTuple):
    """What the map says of one border."""

    subject: Place
    neighbour: Place
    survey: Survey | None = None
    line: Line | None = None
    doubts: tuple[Reason, ...] = ()
    """About the border itself, wherever its direction comes from."""
    shared: SharedBorder | None = None
    """Given where both places have a shape."""


class FromTheMap:
    name = TaskName.MAP
    wanted = Wanted.BORDERS_WITHOUT_DIRECTION

    def __init__(
        self,
        settings: Settings,
        written: OwnDirections = lambda _: (),
        stop: Stop | None = None,
        coming: ComingDirections = lambda _: {},
    ) -> None:
        """`written` is not needed: the other side of a direction that the bot wrote is its opposite too."""
        self._settings, self._ids, self._coming = settings, settings.ids, coming
        self._articles = Borders(settings.model_copy(update={"map_silent": True}), stop=stop)

    def gather(self, source: Source, subjects: Sequence[Item]) -> dict[str, MapDossier]:
        dossiers = self._articles.gather(source, subjects)
        around = {
            id_: [b.statement.target or "" for b in each.borders if not b.skipped] for id_, each in dossiers.items()
        }
        coming = self._coming({id_ for ids in around.values() for id_ in ids})
        return {
            id_: MapDossier(dossiers[id_], {other: coming[other, id_] for other in ids if (other, id_) in coming})
            for id_, ids in around.items()
        }

    def propose(self, dossiers: Sequence[MapDossier]) -> list[list[Proposal]]:
        stated = self._stated([each.borders for each in dossiers])
        return [[*self._proposals(each, stated)] for each in dossiers]

    def _stated(self, dossiers: Sequence[Dossier]) -> set[str]:
        """The statements that an article gives a direction for. Only the model can tell, for some sentences."""
        spoken_of = [
            replace(each, borders=borders) for each in dossiers if (borders := [b for b in each.borders if b.articles])
        ]
        read = (proposal for place in self._articles.propose(spoken_of) for proposal in place) if spoken_of else ()
        return {each.statement for each in read if any(isinstance(piece, Quote) for piece in each.evidence)}

    def _proposals(self, dossier: MapDossier, stated: Collection[str]) -> Iterator[Proposal]:
        place = dossier.borders
        for number, border in enumerate(place.borders):  # the first has the gaps, and an outline for the coverage
            statement, neighbour = border.statement, border.neighbour
            bare = Proposal(
                self.name,
                place.subject.place if number else _drawn(place.subject, _land(place.subject), None),
                border.target,
                statement.id,
                reader=READER,
                present=self._ids.points_of(statement.directions),
                regions=place.regions,
                gaps=(() if number else place.gaps) + border.gaps,
            )
            unread = border.unread if border.unread and border.unread.is_failure else None
            if (skipped := border.skipped or (ARTICLE_FIRST if statement.id in stated else unread)) or not neighbour:
                yield replace(bare, skipped=skipped)
            else:
                coming = dossier.coming.get(neighbour.place.id, ())
                yield self._proposal(bare, border, chart(place.subject, neighbour), coming)

    def _proposal(self, bare: Proposal, border: Border, chart: Chart, coming: tuple[Direction, ...]) -> Proposal:
        draft = replace(bare, subject=chart.subject, target=chart.neighbour, survey=chart.survey)
        evidence: tuple[Evidence, ...]
        if back := self._back(border, coming, chart.line):
            directions, on_the_map = (
                back.directions,
                Bearing.of(chart.survey, back.directions) if chart.survey else None,
            )
            evidence = (back, on_the_map) if on_the_map else (back,)
            reasons = [*_against(directions, on_the_map, chart.survey), *chart.doubts]
        elif line := chart.line:
            directions, evidence = line.directions, (line,)
            reasons = [*chart.doubts, *_too_weak(line)]
        else:
            return replace(draft, skipped=border.unread or NOT_STATED, searched=border.searched)
        reasons += self._unwritable(border, directions)
        is_sound = set(reasons) <= {doubts.POINTS_ONLY, doubts.NO_SOURCE}
        confidence = DOUBTED if not is_sound else BY_POINTS if doubts.POINTS_ONLY in reasons else CLEAR
        proposal = replace(draft, directions=directions, evidence=evidence, confidence=confidence)
        reasons = reasons or broken_conditions(proposal, self._settings.gate)
        if self._settings.map.always_review and not reasons:
            reasons.append(MAP_NEEDS_REVIEW)
        return replace(proposal, doubts=tuple(reasons))

    def _back(self, border: Border, coming: tuple[Direction, ...], line: Line | None) -> StatementBack | None:
        """The neighbour's side. One that is not written yet is followed only if the map would say something else."""
        if statement := border.statement_back:
            points = opposites(self._ids.points_of(statement.directions))
            return StatementBack(statement.id, points, stance=Stance.SOURCE) if points else None
        points = opposites(coming)
        return (
            ApprovedBack("", points, stance=Stance.SOURCE) if points and points != (line and line.directions) else None
        )

    def _unwritable(self, border: Border, directions: Sequence[Direction]) -> Iterator[Reason]:
        if unknown := [direction for direction in directions if direction not in self._ids.points]:
            yield doubts.UNKNOWN_POINT._replace(detail=in_words(unknown))
        if border.statement_back and not all(map(self._ids.point_of, border.statement_back.directions)):
            yield doubts.UNKNOWN_BACK
        if border.statement.partial:
            yield doubts.PARTIAL_STATEMENT
        if border.articles:
            yield doubts.SENTENCE_UNREAD


def chart(subject: MappedPlace, neighbour: MappedPlace) -> Chart:
    """The line between the two shapes, or else between the two points. That of the other side is its opposite."""
    ours, theirs = _land(subject), _land(neighbour)
    places = _drawn(subject, ours, theirs), _drawn(neighbour, theirs, ours)
    found: tuple[Reason, ...] = ()
    shared = None
    if ours and theirs:
        from bot.borders.map.common_border import contact

        met = contact(ours.land, theirs.land)
        found = met.doubts
        data_sets = tuple(sorted({each.data_set for each in (ours, theirs) if each.data_set is not None}))
        touch = doubts.APART not in found
        shared = SharedBorder(touch, round(met.km, 2), data_sets, stance=Stance.AGREES if touch else Stance.CONTRADICTS)
        if met.degrees is not None:
            line = Line.at(met.degrees, "shapes", data_sets, met.km)
            found = found or (*_against_points(met.degrees, subject, neighbour),)
            return Chart(*places, met.survey(), line, found, shared)
    ends = (replace(each, place=place, shape=None) for each, place in zip((subject, neighbour), places, strict=True))
    _, _, survey, flaw = BorderMaps().of(*ends)
    if not (survey and places[0].point and places[1].point):
        return Chart(*places, doubts=(*found, *filter(None, [flaw])), shared=shared)
    start, end = sorted((places[0].point, places[1].point))
    degrees = (course(start, end)[0] + 180 * (start != places[0].point)) % 360
    return Chart(*places, survey, Line.at(degrees, "coordinates"), found, shared)


class _Shaped(NamedTuple):
    land: "Land"
    data_set: str | None
    """None where the shape is from no boundary file."""


@lru_cache(KEPT_SHAPES)
def _land(position: MappedPlace) -> _Shaped | None:
    if not position.shape:
        return None
    from bot.borders.map.common_border import Land
    from bot.borders.shape_geometry import Territory

    shape, place = msgpack.decode(position.shape), position.place
    territory = Territory.of(shape, place.point, position.blur)
    return _Shaped(Land(territory, place.label), shape.get(DATA_SET)) if territory else None


def _drawn(position: MappedPlace, own: _Shaped | None, other: _Shaped | None) -> Place:
    if not own:
        return position.place
    outline = own.land.territory.outline(0, other.land.main if other else None)
    return replace(position.place, point=position.place.point or own.land.centre, outline=outline)


def _against_points(degrees: float, subject: MappedPlace, neighbour: MappedPlace) -> Iterator[Reason]:
    """An item may carry the shape of another, such as its parent's."""
    if subject.place.point and neighbour.place.point:
        bearing, distance = course(subject.place.point, neighbour.place.point)
        if distance > max(subject.blur, neighbour.blur) and angle_between(bearing, degrees) > AGREES_WITHIN:
            yield doubts.SHAPE_AGAINST_POINTS


def _too_weak(line: Line) -> Iterator[Reason]:
    if line.basis == "coordinates":
        yield doubts.POINTS_ONLY
    if "" in line.data_sets:
        yield doubts.NO_SOURCE


def _against(directions: Sequence[Direction], bearing: Bearing | None, survey: Survey | None) -> Iterator[Reason]:
    """The neighbour's statement suffices only where the map agrees closely."""
    if bearing and bearing.stance is Stance.CONTRADICTS:
        yield doubts.MAP_CONTRADICTS
    elif not (survey and all(survey.sight(each).misfit <= NEIGHBOUR_ALONE_WITHIN for each in directions)):
        yield doubts.NEIGHBOUR_ONLY
