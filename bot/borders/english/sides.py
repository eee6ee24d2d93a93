"""Compass phrases: "to the north", "north of", "northern border", "(north)"."""

from collections.abc import Sequence
from functools import lru_cache

from bot.borders.english import lexicon as lex
from bot.borders.english.rows import NOTHING, Kind, Merge, Phrase, Row
from bot.domain.compass import Direction
from bot.text.names import Word

Points = dict[Direction, Sequence[Word]]

_MOST_PIECES = 5  # "north - north - east"
_LONGEST_ASIDE = 8  # words
_ARTICLES = lex.POSSESSIVES | {"the"}
_LANDFORMS = lex.PARTS | lex.FEATURES | lex.AREAS
_TURNING = frozenset({"clockwise", "anticlockwise", "counterclockwise", "anti-clockwise", "counter-clockwise"})
_STARTING = _TURNING | {"starting", "beginning", "commencing"}
_PLACING = lex.BE | lex.LIE_VERBS | lex.SIDE_MODIFIERS | {"further", "farther"}


def with_sides(row: Row) -> Row:
    return row.merged(_compass, _may_open).merged(_bracketed_side, "(".__eq__)


@lru_cache(50_000)
def _may_open(word: str) -> bool:
    return word in lex.SIDE_PREPOSITIONS or lex.point(word.upper()) is not None


def _point(row: Row, at: int) -> tuple[Direction, int] | None:
    """The point that is spelled from here on, in as many words as it takes, and where it ends."""
    found, letters = None, ""
    for stop in range(at + 1, at + _MOST_PIECES + 1):
        word = row.word(stop - 1)
        if not (word[:1].isalpha() and _may_open(word)) and not (found and word in ("-", "–")):
            break
        letters += row[stop - 1].words[0].text
        if word[0].isalpha() and (point := lex.point(letters)):
            found = point, stop
    return found


def _points(row: Row, at: int) -> tuple[Points, list[int]]:
    """A list of points such as "north (for 5 km), north east and the far east", and where each of them ends."""
    points: Points = {}
    ends: list[int] = []
    while found := _point(row, at):
        point, stop = found
        points[point] = row.span(at, stop)
        ends.append(stop)
        if row.word(stop) == "-" and row.word(stop + 1) in lex.SEPARATORS and (second := _point(row, stop + 2)):
            if shared := lex.point(point + second[0].removeprefix("north").removeprefix("south")):
                points[shared] = points.pop(point)  # "north- and southeast"
            stop += 1
        if row.word(stop) == "(":
            aside = [row.word(index) for index in range(stop, stop + _LONGEST_ASIDE)]
            stop += aside.index(")") + 1 if ")" in aside and all(aside[: aside.index(")")]) else 0
        if (at := row.skip(stop, lex.SEPARATORS)) == stop:
            break
        at = row.skip(at, lex.BETWEEN_SIDES)
        at = row.skip(at + (row.word(at) == "the"), lex.SIDE_MODIFIERS)
    return points, ends


def _compass(row: Row, at: int, done: Row) -> Merge:
    before = done.last
    preposition = row.word(at) if row.word(at) in lex.SIDE_PREPOSITIONS else ""
    first = at + bool(preposition)
    owned = row.at(first).kind is Kind.SELF and row.word(first + 1) == "'s"
    owner = row[first].word if owned else ""
    if preposition:
        first = row.skip(first, lex.SIDE_MODIFIERS)
        first += 2 if owned else row.word(first) in _ARTICLES
        first = row.skip(first, lex.SIDE_MODIFIERS)
    points, ends = _points(row, first)
    if not points:
        return None
    stop = ends[-1]

    noun = row.skip(stop, lex.BORDER_ADJECTIVES)
    if row.word(noun) in lex.EDGE_NOUNS and not _is_verb(row, noun, stop, preposition):
        return None if preposition else (Phrase(Kind.EDGE, word=row.word(noun), points=points), noun + 1)
    if row.word(stop) in lex.SIDE_NOUNS and preposition:
        stop += 1
    elif row.word(stop - 1).endswith(("ern", "erly")) or row.word(stop) in _LANDFORMS:
        if preposition and row.word(stop) in (".", ",", ";") and before.items and _latest(done).kind is Kind.SIDE:
            return Phrase(Kind.SIDE, word=preposition, points=points), stop  # "..., and Sill on its southern"
        if preposition:
            return _first_points(points, ends, preposition) if before.kind is Kind.NAME else None
        elided = (before.among(_ARTICLES) or before.among(lex.SEPARATORS)) and row.word(stop) in (
            "with",
            ",",
            "and",
            ".",
            ";",
        )
        if elided and (edge := _latest(done)).kind is Kind.EDGE:  # "..., its eastern with Sill"
            return Phrase(Kind.EDGE, word=edge.word, points=points), stop
        return None
    spans = row.word(stop) in ("by", "through") or (row.word(stop) == "to" and preposition in ("from", ""))
    if spans and (far_ends := _points(row, stop + 1 + (row.word(stop + 1) == "the"))[1]):  # "from north to south"
        return Phrase(Kind.WORD), far_ends[-1]
    if row.word(stop) == "of" or (row.word(stop) == "from" and not preposition):
        return _seen_from(row, stop, done, Phrase(Kind.SIDE, word=preposition, points=points), ends)
    if before.among(_STARTING) or (preposition == "from" and row.word(row.skip(stop, lex.DASHES)) in _TURNING):
        return Phrase(Kind.WORD), stop
    if preposition == "from" and not (before.kind is Kind.NAME or before.word in lex.BORDERED):
        return Phrase(Kind.WORD), stop
    if preposition or _stands_alone(row, stop, before):
        return Phrase(Kind.SIDE, word=preposition, points=points, anchored=owned, owner=owner), stop
    return None


def _seen_from(row: Row, of: int, done: Row, side: Phrase, ends: list[int]) -> Merge:
    """A side with "of" and a place. "To the north of" is outside that place, and "in the north of" inside."""
    preposition, place = side.word, row.at(of + 1)
    outside = (preposition in ("to", "towards", "toward") and of == ends[-1]) or not preposition
    if not preposition and (done.last.among(_ARTICLES) or done.last.says("'s")):
        goes_on = done.word(len(done) - 2) in lex.SEPARATORS and _latest(done).kind is Kind.BEYOND
        if not goes_on or place.kind is Kind.SELF:  # as in "to the west of Dray and the south of Sill"
            return None
    echoes = place.word in lex.PRONOUNS and not preposition and _latest(done).kind is Kind.BEYOND
    if place.kind is Kind.SELF and row.word(of + 2) != "'s" and not echoes:  # "north of the Aar and ... south of it"
        side.word, side.anchored, side.inside, side.owner = preposition or "to", outside, not outside, place.word
        return side, of + 2
    if done.last.kind is Kind.NAME and preposition and len(ends) > 1:
        return _first_points(side.points, ends, preposition)
    return (Phrase(Kind.BEYOND, points=side.points), of + 1) if outside else (Phrase(Kind.WORD), of)


def _latest(done: Row) -> Phrase:
    return next((phrase for phrase in reversed(done) if phrase.points), NOTHING)


def _is_verb(row: Row, noun: int, stop: int, preposition: str) -> bool:
    """In "to the north borders Spain" the word is a verb."""
    plain = not row.word(stop - 1).endswith("ern") and row.word(noun) in lex.BORDER_VERBS
    has_object = row.word(noun).endswith("s") or row.at(noun + 1).kind is Kind.SELF
    return bool(preposition) and plain and noun == stop and has_object


def _first_points(points: Points, ends: list[int], preposition: str) -> Merge:
    """In "Spain to the south, east of the river" the last point begins another phrase."""
    if len(ends) < 2 or len(ends) != len(points):
        return None
    return Phrase(Kind.SIDE, word=preposition, points=dict([*points.items()][:-1])), ends[-2]


def _stands_alone(row: Row, stop: int, before: Phrase) -> bool:
    """Whether a point without a preposition gives a side: "(north)", "– north", "North:", "east by", "lies west"."""
    if row.word(stop) in ("by", ":") or (before is NOTHING and row.word(stop) in lex.DASHES):
        return True
    if before.word in _PLACING or (before.items and row.word(stop - 1).endswith(("ward", "wards"))):
        return True
    ends = row.at(stop) is NOTHING or row.word(stop) in (")", ",", ";", ".", "(", "and")
    ends_an_entry = before.kind is Kind.NAME and row.at(stop) is NOTHING  # "Dray County north"
    return ends_an_entry or (ends and before.says("(", "all", *lex.DASHES))


def _bracketed_side(row: Row, at: int, done: Row) -> Merge:
    if done.last.word in lex.SIDE_NOUNS:
        return None
    stop = next((index for index in range(at + 1, len(row)) if row.word(index) in ("(", ")")), len(row))
    sides = [phrase for phrase in row[at + 1 : stop] if phrase.kind is Kind.SIDE]
    others = [phrase for phrase in row[at + 1 : stop] if phrase.kind is not Kind.SIDE]
    if not sides or any(phrase.items or phrase.word in lex.DENIALS for phrase in others):
        return None
    if any(phrase.kind is not Kind.WORD for phrase in row[at + 1 : row.index(sides[0])]):
        return None
    points = {point: spelled for side in sides for point, spelled in side.points.items()}
    return Phrase(Kind.SIDE, word=sides[0].word, points=points, bracketed=True), min(stop + 1, len(row))
