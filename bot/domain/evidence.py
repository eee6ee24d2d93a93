"""What speaks for or against a proposal. Directions are always as seen from the subject."""

from collections.abc import Collection, Iterator, Sequence
from enum import StrEnum
from operator import attrgetter
from typing import Literal
from urllib.parse import quote

from msgspec import Struct, json
from msgspec.structs import replace

from bot.domain.bearings import AGREES_WITHIN, CONTRADICTS_BEYOND, Survey, Towards
from bot.domain.compass import Direction, angle_between, in_words, opposites
from bot.domain.places import Place, site_language

DIRECTIONS_AGREE_WITHIN = 45.0
CLEARER_THAN_REVERSE = 20.0
"""By how many degrees directions must fit the map better than their opposites. Around an enclave all fit alike."""

STAND_INS = (
    "Place names are replaced by stand-ins, so that the model judges the words and not what it knows of the places."
)

LANGUAGE_NAMES = {
    "en": "English",
    "de": "German",
    "fr": "French",
    "es": "Spanish",
    "it": "Italian",
    "pt": "Portuguese",
    "nl": "Dutch",
    "pl": "Polish",
    "ru": "Russian",
    "ca": "Catalan",
    "ja": "Japanese",
}
"""A language that is not listed is shown by its code."""


def article_name(site: str, title: str) -> str:
    language = site_language(site)
    return f"{LANGUAGE_NAMES.get(language, language)} article “{title}”"


class Stance(StrEnum):
    SOURCE = "source"
    """The proposal was read from this."""
    AGREES = "agrees"
    SILENT = "silent"
    CONTRADICTS = "contradicts"

    @property
    def word(self) -> str:
        """What a person reads. Files hold the value."""
        return "inconclusive" if self is Stance.SILENT else self.value


def stance_towards(directions: Collection[Direction], other: Collection[Direction]) -> Stance:
    """Whether `other` agrees with `directions`.

    Two descriptions of a long border may each name only a part of it, so one close pair is enough to agree.
    """
    gaps = [min(angle_between(ours.degrees, theirs.degrees) for theirs in other) for ours in directions]
    if min(gaps) > CONTRADICTS_BEYOND:
        return Stance.CONTRADICTS
    return Stance.AGREES if min(gaps) <= DIRECTIONS_AGREE_WITHIN and max(gaps) <= CONTRADICTS_BEYOND else Stance.SILENT


class Span(Struct, frozen=True):
    """Characters of a sentence to highlight."""

    start: int
    end: int
    kind: Literal["place", "direction"]


class Check(Struct, frozen=True, omit_defaults=True):
    """One question put to the inference model, and its answer."""

    premise: str
    hypothesis: str
    entailment: float
    needs: tuple[float, float] | None = None
    """The least and the most entailment that confirm the reading; None in evidence of release 0.1.0."""
    is_met: bool = False

    @property
    def verdict(self) -> str:
        if not self.needs:
            return ""
        least, most = self.needs
        bound = (
            f"at least {least:.0%}"
            if most >= 1
            else f"at most {most:.0%}"
            if least <= 0
            else f"{least:.0%} to {most:.0%}"
        )
        return f"({'passes' if self.is_met else 'fails'}: it must be {bound})"


class Piece(Struct, frozen=True, kw_only=True, tag_field="kind"):
    stance: Stance

    def describe(self, subject: str, neighbour: str) -> str:
        """One sentence, given the names of the two places."""
        raise NotImplementedError


class Quote(Piece, frozen=True, tag="sentence"):
    """A sentence, list row or box field of an article, as plain text."""

    site: str
    title: str
    revision: int
    sentence: str
    spans: tuple[Span, ...] = ()
    side: Literal["subject", "neighbour"] = "subject"
    """Whose article it is."""
    section: str = ""
    """The heading that it stands under; empty for the lead."""
    wording: str = ""
    directions: tuple[Direction, ...] = ()
    checks: tuple[Check, ...] = ()
    doubts: tuple[str, ...] = ()
    """Why its reading is unsure. With a doubt it neither agrees nor contradicts."""
    entailment: float = 1.0
    """The lowest score among the checks."""
    suspicion: str = ""
    """Why the passage around it is mistrusted, if it does not fit the map as a whole."""
    stood_days: float | None = None
    """For how long it is known to have stood in the article, counted up to `gate.min_age_days`. None counts as old."""
    doubt_parts: tuple[tuple[str, str], ...] = ()
    """The kind and the particulars of each doubt. Quotes that release 0.2.0 stored have only the words."""

    @property
    def language(self) -> str:
        """The code, such as "fr"."""
        return site_language(self.site)

    @property
    def fragments(self) -> list[tuple[str, str | None]]:
        """The sentence in pieces, each with the kind of its highlight. Where spans overlap, the earlier one wins."""
        pieces: list[tuple[str, str | None]] = []
        at = 0
        for span in sorted(self.spans, key=attrgetter("start")):
            if (start := max(span.start, at)) < span.end:
                pieces += (self.sentence[at:start], None), (self.sentence[start : span.end], span.kind)
                at = span.end
        return [*pieces, (self.sentence[at:], None)]

    def questions(self) -> Iterator[tuple[str, list[Check]]]:
        """Each premise, with the questions on it."""
        for premise in dict.fromkeys(check.premise for check in self.checks):
            yield premise, [check for check in self.checks if check.premise == premise]

    def url(self, api: str) -> str:
        """The address of its revision, on the Wikipedia with this API."""
        revision = f"&oldid={self.revision}" if self.revision > 0 else ""
        return f"{api.rpartition('/')[0]}/index.php?title={quote(self.title.replace(' ', '_'), safe='')}{revision}"

    def describe(self, subject: str, neighbour: str) -> str:
        article = f"The {article_name(self.site, self.title)}"
        if not self.directions:
            return f"{article} says so."
        says = _puts(self.directions, subject, neighbour, from_the_neighbour=self.side == "neighbour")
        unsure = (
            f" That does not count, because {self.doubts[0]}." if self.doubts and self.stance is Stance.SILENT else ""
        )
        return f"{article} {says}.{unsure}"

    def judged(self, directions: Collection[Direction]) -> "Quote":
        if not self.directions or (self.stance is Stance.SOURCE and set(self.directions) <= set(directions)):
            return self
        return replace(self, stance=Stance.SILENT if self.doubts else stance_towards(directions, self.directions))


class Bearing(Piece, frozen=True, tag="geometry"):
    """The bearing on the map that decided whether the directions fit."""

    degrees: float
    basis: Literal["shapes", "coordinates"]
    off: float
    """The angle between `degrees` and `direction`."""
    direction: Direction | None = None
    """The one of the proposal's directions that fits the map worst. Release 0.1.0 did not store it."""
    towards: Towards = "neighbour"
    overseas: bool = False
    """Whether the neighbour lies by a far part of the subject."""

    @classmethod
    def of(cls, survey: Survey, directions: Sequence[Direction]) -> "Bearing":
        sights = {direction: survey.sight(direction) for direction in directions}
        worst = max(sights, key=lambda direction: sights[direction].misfit)
        misfit, degrees, towards = sights[worst]
        margin = sum(survey.sight(direction.opposite).misfit - sight.misfit for direction, sight in sights.items())
        agrees = misfit <= AGREES_WITHIN and margin > CLEARER_THAN_REVERSE and not survey.overseas
        stance = Stance.CONTRADICTS if misfit > CONTRADICTS_BEYOND else Stance.AGREES if agrees else Stance.SILENT
        off = round(angle_between(degrees, worst.degrees), 1)
        return cls(degrees, survey.basis, off, worst, towards, survey.overseas, stance=stance)

    def describe(self, subject: str, neighbour: str) -> str:
        point = Direction.nearest(self.degrees, points=8)
        lies = {
            "neighbour": f"{neighbour} lies {point} of {subject}",
            "border": f"the border with {neighbour} lies {point} of the middle of {subject}",
            "stretch": f"one stretch of the border with {neighbour} lies {point} of the middle of {subject}",
            "outlying": f"{neighbour} lies {point} of an outlying part of {subject}",
        }[self.towards]
        # Release 0.1.0 measured `off` from a bearing that it did not store.
        off = f", which is {self.off:.0f}° from “{self.direction}”" if self.direction else ""
        fits_in_vain = self.direction and self.stance is Stance.SILENT and self.off <= AGREES_WITHIN
        why = (
            f"the border is that of an overseas part of {subject}, and it is unclear from where an article sees it"
            if self.overseas
            else "the opposite direction fits a border of this shape about as well"
            if self.towards in ("neighbour", "border")
            else "it fits only a part of the place"
        )
        unclear = f" That does not count, because {why}." if fits_in_vain else ""
        return f"By their {self.basis}, {lies} ({round(self.degrees) % 360}°){off}.{unclear}"


class Line(Bearing, frozen=True, tag="line"):
    """The line between two places' middles or points, where the direction was taken from it."""

    data_sets: tuple[str, ...] = ()
    """The items of the boundary files that the shapes are from; an empty string for a file that has none."""
    km: float = 0.0
    """The length of the common border, roughly."""

    @classmethod
    def at(
        cls, degrees: float, basis: Literal["shapes", "coordinates"], data_sets: tuple[str, ...] = (), km: float = 0
    ) -> "Line":
        """A bearing midway between two points is rounded in one half of the compass, so that both sides agree."""
        degrees = round(degrees, 1) % 360
        point = Direction.nearest(round(degrees % 180, 1), points=8)
        point = point.opposite if degrees >= 180 else point
        off = round(angle_between(degrees, point.degrees), 1)
        return cls(degrees, basis, off, point, data_sets=data_sets, km=round(km, 1), stance=Stance.SOURCE)

    @property
    def directions(self) -> tuple[Direction, ...]:
        return (self.direction,) if self.direction else ()

    def describe(self, subject: str, neighbour: str) -> str:
        ends = "the middles of their shapes" if self.basis == "shapes" else "their coordinates"
        lies = f"{neighbour} lies {self.direction} of {subject} ({round(self.degrees) % 360}°)"
        shared = f" They share {_length(self.km)} of border." if self.km else ""
        return f"By the line between {ends}, {lies}.{shared}{_origin(self.data_sets)}"


class SharedBorder(Piece, frozen=True, tag="shapes"):
    """Whether two shapes touch, where the border itself is in question."""

    touch: bool
    km: float = 0.0
    """The length of the border between their main parts, roughly."""
    data_sets: tuple[str, ...] = ()
    """As in `Line`."""

    def describe(self, subject: str, neighbour: str) -> str:
        meet = "touch, but their main parts share no stretch of border" if self.touch else "do not touch"
        meet = f"share {_length(self.km)} of border" if self.km else meet
        return f"The shapes of {subject} and {neighbour} {meet}.{_origin(self.data_sets)}"


class StatementBack(Piece, frozen=True, tag="statement"):
    """The direction on the neighbour's own statement, reversed."""

    statement: str
    directions: tuple[Direction, ...]
    imported: bool = False
    """It cites a Wikipedia article, so another operator of this bot may have written it.

    It can contradict, never agree.
    """
    inferred: bool = False
    """It cites the map or another statement. This and the qualifiers are given only for a new statement."""
    copied: tuple[str, ...] = ()
    """Its qualifiers that hold from this side too, each a snak in JSON."""
    left_out: tuple[str, ...] = ()
    """Its other qualifiers, but for directions."""

    def describe(self, subject: str, neighbour: str) -> str:
        says = _puts(self.directions, subject, neighbour, from_the_neighbour=True)
        origin = "imported from Wikipedia" if self.imported else "inferred itself" if self.inferred else ""
        echo = origin and f" It was {origin}, so it does not count as independent support."
        properties = dict.fromkeys(json.decode(each)["property"] for each in self.copied)
        copied = f" These of its qualifiers are copied: {in_words(properties)}." if properties else ""
        return f"The Wikidata statement on {neighbour} {says}.{echo}{copied}"

    def judged(self, directions: Collection[Direction]) -> "StatementBack":
        if not self.directions or (self.stance is Stance.SOURCE and set(self.directions) == set(directions)):
            return self
        stance = stance_towards(directions, self.directions)
        return replace(self, stance=Stance.SILENT if self.imported and stance is Stance.AGREES else stance)


class ApprovedBack(StatementBack, frozen=True, tag="approved"):
    """The direction that is approved or ready for the neighbour's statement, but not yet written there, reversed."""

    def describe(self, subject: str, neighbour: str) -> str:
        says = _puts(self.directions, subject, neighbour, from_the_neighbour=True)
        return f"The direction that is about to be written on {neighbour} {says}."


class Hierarchy(Piece, frozen=True, tag="hierarchy"):
    """The administrative units around a proposed parent."""

    chain: tuple[Place, ...]
    """The proposed parent, then the units above it."""
    existing: tuple[str, ...] = ()
    """The items that the subject's current statements name."""
    supersedes: tuple[Place, ...] = ()
    """Those of them that are coarser than the proposed parent."""
    conflicts: tuple[Place, ...] = ()
    """Those of them that are not above the proposed parent."""
    counties: tuple[Place, ...] = ()
    """The counties that the article names and that are above the proposed parent."""

    def describe(self, subject: str, neighbour: str) -> str:
        """The way up from the parent, then the reason for the stance."""
        parent, chain = self.chain[0].label, " › ".join(place.label for place in reversed(self.chain))
        conflicts, coarser, counties = (
            ", ".join(place.label for place in places) for places in (self.conflicts, self.supersedes, self.counties)
        )
        said = [f"Wikidata has {chain}."]
        if self.stance is Stance.CONTRADICTS:
            said += [f"It already puts {subject} in {conflicts or 'another unit'}, which is not above {parent}."]
        if coarser:
            said += [f"The coarser statement ({coarser}) stays as it is, and {parent} lies in that unit."]
        if counties:
            said += [f"The article names {counties} too, and {parent} lies in that county."]
        if self.stance is Stance.SILENT:
            said += [f"No statement on {subject} and no county in the sentence confirms or contradicts {parent}."]
        return " ".join(said)


Evidence = Quote | Bearing | Line | SharedBorder | StatementBack | ApprovedBack | Hierarchy


def judged(evidence: Sequence[Evidence], survey: Survey | None, directions: Sequence[Direction]) -> list[Evidence]:
    """The evidence of a border with the stance that each piece takes towards these directions, the map last."""
    old = next((piece for piece in evidence if isinstance(piece, Bearing)), None)
    if old and not survey:  # release 0.1.0 stored none
        survey = Survey(old.basis, (old.degrees,))
    stated = [piece.judged(directions) for piece in evidence if isinstance(piece, Quote | StatementBack)]
    found: list[Evidence] = [*stated, *(piece for piece in evidence if isinstance(piece, SharedBorder))]
    return [*found, Bearing.of(survey, directions)] if survey else found


def _length(km: float) -> str:
    return f"about {float(f'{km:.2g}'):,g} km"


def _origin(data_sets: Sequence[str]) -> str:
    files = in_words(f"the data set {item}" if item else "a boundary file" for item in data_sets)
    return f" The shapes are from {files}." if data_sets else ""


def judged_afresh(
    evidence: Sequence[Evidence], survey: Survey | None, directions: Sequence[Direction]
) -> list[Evidence]:
    """As `judged`, for directions that come from elsewhere: no piece stays their source."""
    return judged([replace(piece, stance=Stance.SILENT) for piece in evidence], survey, directions)


def _puts(directions: Sequence[Direction], subject: str, neighbour: str, *, from_the_neighbour: bool) -> str:
    if not directions:
        return f"names {subject} as a neighbour"
    if not from_the_neighbour:
        return f"puts {neighbour} {in_words(directions)} of {subject}"
    stated = in_words(opposites(directions))
    return f"puts {subject} {stated} of {neighbour}, so {neighbour} lies {in_words(directions)} of {subject}"
