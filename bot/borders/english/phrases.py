"""A sentence as a row of phrases: names, compass phrases, verbs, words for the subject, and the words between."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import pairwise

from bot.borders.english import lexicon as lex
from bot.domain.compass import Direction
from bot.text import Sentence
from bot.text.mentions import Gazetteer
from bot.text.names import Word, words


class Kind(Enum):
    WORD = auto()
    NAME = auto()
    SELF = auto()  # it, the country, the subject's name
    SIDE = auto()  # to the north
    BEYOND = auto()  # north of
    EDGE = auto()  # northern border, northern neighbour
    VERB = auto()


class Sense(Enum):
    BORDERS = auto()
    BORDERED = auto()
    NEXT_TO = auto()
    SHARES = auto()
    LIES = auto()
    FORMS = auto()
    INCLUDES = auto()
    OTHER = auto()


@dataclass(eq=False)
class Phrase:
    kind: Kind
    words: Sequence[Word] = ()
    word: str = ""
    """In lower case: the word itself, a side's preposition, or the head of an edge, a verb or a self."""
    # Names
    items: tuple[str, ...] = ()
    link: str = ""
    # Compass phrases
    points: dict[Direction, Sequence[Word]] = field(default_factory=dict)
    anchored: bool = False
    """It says outright that it is seen from the subject: "north of it"."""
    inside: bool = False
    """It names a part of the subject: "in the north of the county"."""
    bracketed: bool = False
    # Verbs
    sense: Sense | None = None
    finite: bool = False
    denied: bool = False
    """Past, negated or merely possible."""

    def says(self, *options: str) -> bool:
        return self.word in options and self.kind is Kind.WORD

    def among(self, *groups: frozenset[str]) -> bool:
        return self.kind is Kind.WORD and any(self.word in group for group in groups)


NOTHING = Phrase(Kind.WORD)
X = Phrase(Kind.SELF)


def say(word: str, sense: Sense | None = None) -> Phrase:
    """A word that the sentence leaves understood."""
    return Phrase(Kind.WORD, word=word, sense=sense)


class Row(list[Phrase]):
    def at(self, index: int) -> Phrase:
        return self[index] if 0 <= index < len(self) else NOTHING

    def word(self, index: int) -> str:
        return phrase.word if (phrase := self.at(index)).kind is Kind.WORD else ""

    def skip(self, index: int, *options: frozenset[str]) -> int:
        while any(self.word(index) in option for option in options):
            index += 1
        return index

    def span(self, first: int, stop: int) -> list[Word]:
        return [word for phrase in self[first:stop] for word in phrase.words]

    def merged(self, rule: Callable[["Row", int, Phrase], tuple[Phrase, int] | None]) -> "Row":
        """Apply a rule, which sees the phrase before it and gives a new phrase with its end, from left to right."""
        row, at = Row(), 0
        while at < len(self):
            if made := rule(self, at, row[-1] if row else NOTHING):
                made[0].words = self.span(at, made[1])
            phrase, at = made or (self[at], at + 1)
            row.append(phrase)
        return row


def phrases(sentence: Sentence, gazetteer: Gazetteer, subject: str) -> Row:
    found = words(sentence.text)
    row = Row(Phrase(Kind.WORD, [word], word.text.lower().replace("’", "'")) for word in found)
    for mention in reversed(gazetteer.mentions(sentence, found)):
        neighbours = tuple(item for item in mention.items if item != subject)
        kind = Kind.SELF if subject in mention.items else Kind.NAME
        row[mention.first : mention.stop] = [
            Phrase(kind, found[mention.first : mention.stop], items=neighbours, link=mention.link)
        ]
    for word, following in pairwise(row):
        word.word = "both" if word.says("not") and following.says("only") else word.word
    _forget_features(row)
    return row.merged(_self).merged(_compass).merged(_bracketed_side).merged(_verb)


def _forget_features(row: Row) -> None:
    """The river Jordan is not Jordan, and "the Niger and Senegal rivers" are no countries."""
    for at, phrase in enumerate(row):
        if phrase.word not in lex.FEATURES:
            continue
        named = [row.at(at + 1 + (row.word(at + 1) == "of"))]
        if row.word(at + 1) not in lex.BORDER_NOUNS:
            named.append(row.at(at - 1))
        for step, first in ((-1, at - 1), (1, at + 1)) if phrase.word.endswith("s") else ():
            while row.at(first).kind in (Kind.NAME, Kind.SELF) and row.word(first + step) in lex.SEPARATORS:
                first += 2 * step
                named.append(row.at(first))
        for name in named:
            if name.kind in (Kind.NAME, Kind.SELF):
                name.kind, name.items = Kind.NAME, ()


def _self(row: Row, at: int, _before: Phrase) -> tuple[Phrase, int] | None:
    """A pronoun, "the county", "the state of Penang" or "Penang state"."""
    if row.word(at) in lex.PRONOUNS:
        return Phrase(Kind.SELF, word=row.word(at)), at + 1
    opens = row.word(at) in ("the", "this")
    style = row.at(at + opens)
    if style.kind is Kind.NAME and not style.items and style.words[-1].text.lower() in lex.KINDS:
        named = row.word(at + opens + 1) == "of" and row.at(at + opens + 2).kind is Kind.SELF
        return (Phrase(Kind.SELF), at + opens + 3) if named and not row[at + opens + 2].items else None
    stop = at + opens
    while (opens or at == 0) and (row.word(stop) in lex.WHOLE or row.word(stop).isdigit()):
        stop += 1
    if row.at(stop).kind is Kind.SELF and not row[stop].items:
        return Phrase(Kind.SELF), stop + 1 + (row.word(stop + 1) in lex.KINDS)
    stop -= row.word(stop) not in lex.KINDS and row.word(stop - 1) in lex.KINDS  # "island" is both
    noun = row.word(stop)
    if not (opens or (row.word(at) in lex.POSSESSIVES and row.word(at + 1) == "territory")):
        return None
    if not opens:
        return Phrase(Kind.SELF, word="it"), at + 2
    if noun not in lex.KINDS or noun == "capital":
        return None
    stop = row.skip(stop, lex.KINDS)
    if row.word(stop) == "of":
        name = stop + 1 + (row.word(stop + 1) == "the")
        return (Phrase(Kind.SELF), name + 1) if row.at(name).kind is Kind.SELF and not row[name].items else None
    if row.at(stop).kind is Kind.NAME or row.word(stop) in ("capital", "seat"):
        return None
    return Phrase(Kind.SELF, word=noun), stop


def _points(row: Row, at: int) -> tuple[dict[Direction, Sequence[Word]], list[int]]:
    """A list of points such as "north, north east and the far east", and where each of them ends."""
    points: dict[Direction, Sequence[Word]] = {}
    ends: list[int] = []
    while row.word(at):
        run = next(length for length in range(6) if length == 5 or not row.word(at + length))
        spelled = ((n, lex.point("".join(w.text for w in row.span(at, at + n)))) for n in range(run, 0, -1))
        length, point = next(((n, p) for n, p in spelled if p and row.word(at + n - 1)[0].isalpha()), (0, None))
        if not point or not row.word(at)[0].isalpha():
            break
        points[point] = row.span(at, at + length)
        ends.append(at + length)
        at = row.skip(ends[-1], lex.SEPARATORS)
        if at == ends[-1]:
            break
        at = row.skip(at + (row.word(at) == "the"), lex.SIDE_MODIFIERS)
    return points, ends


def _compass(row: Row, at: int, before: Phrase) -> tuple[Phrase, int] | None:
    preposition = row.word(at) if row.word(at) in lex.SIDE_PREPOSITIONS else ""
    first = at + bool(preposition)
    owned = row.at(first).kind is Kind.SELF and row.word(first + 1) == "'s"
    if preposition:
        first = row.skip(first, lex.SIDE_MODIFIERS)
        first += 2 if owned else row.word(first) in ("the", *lex.POSSESSIVES)
        first = row.skip(first, lex.SIDE_MODIFIERS)
    if not lex.COMPASS_WORD.search(" " + "".join(word.text for word in row.at(first).words)):
        return None
    points, ends = _points(row, first)
    if not points:
        return None
    stop = ends[-1]

    noun = row.skip(stop, lex.BORDER_ADJECTIVES)
    if row.word(noun) in lex.BORDER_NOUNS | lex.NEIGHBOUR_NOUNS and not _is_verb(row, noun, stop, preposition):
        return None if preposition else (Phrase(Kind.EDGE, word=row.word(noun), points=points), noun + 1)
    if row.word(stop) in lex.SIDE_NOUNS and preposition:
        stop += 1
    elif row.word(stop - 1).endswith(("ern", "erly")) or row.word(stop) in lex.PARTS | lex.FEATURES | lex.AREAS:
        return _first_points(points, ends, preposition) if preposition and before.kind is Kind.NAME else None
    if row.word(stop) in ("to", "by", "through") and _points(row, stop + 1 + (row.word(stop + 1) == "the"))[0]:
        if preposition in ("from", "") or row.word(stop) != "to":
            return Phrase(Kind.WORD), _points(row, stop + 1 + (row.word(stop + 1) == "the"))[1][-1]

    relative = (preposition in ("to", "towards", "toward") and stop == ends[-1]) or not preposition
    if row.word(stop) == "of" or (row.word(stop) == "from" and not preposition):
        if before.says("the", "its", "their", "'s") and not preposition:
            return None
        if row.at(stop + 1).kind is Kind.SELF and row.word(stop + 2) != "'s":
            side = Phrase(Kind.SIDE, word=preposition or "to", points=points, anchored=relative, inside=not relative)
            return side, stop + 2
        if before.kind is Kind.NAME and preposition and len(ends) > 1:
            return _first_points(points, ends, preposition)
        return (Phrase(Kind.BEYOND, points=points), stop + 1) if relative else (Phrase(Kind.WORD), stop)
    if preposition == "from" and not (before.kind is Kind.NAME or before.word in lex.BORDERED):
        return Phrase(Kind.WORD), stop
    if preposition or _stands_alone(row, stop, before):
        return Phrase(Kind.SIDE, word=preposition, points=points, anchored=owned), stop
    return None


def _is_verb(row: Row, noun: int, stop: int, preposition: str) -> bool:
    """In "to the north borders Spain" the word is a verb."""
    plain = not row.word(stop - 1).endswith("ern") and row.word(noun) in lex.BORDER_VERBS
    return bool(preposition) and plain and noun == stop and row.word(noun).endswith("s")


def _first_points(
    points: dict[Direction, Sequence[Word]], ends: list[int], preposition: str
) -> tuple[Phrase, int] | None:
    """In "Spain to the south, east of the river" the last point begins another phrase."""
    if len(ends) < 2 or len(ends) != len(points):
        return None
    return Phrase(Kind.SIDE, word=preposition, points=dict([*points.items()][:-1])), ends[-2]


def _stands_alone(row: Row, stop: int, before: Phrase) -> bool:
    """Whether a point without a preposition gives a side: "(north)", "– north", "North:", "east by", "lies west"."""
    if row.word(stop) in ("by", ":") or (before is NOTHING and row.word(stop) in lex.DASHES):
        return True
    if before.word in lex.BE | lex.LIE_VERBS | lex.SIDE_MODIFIERS | {"further", "farther"}:
        return True
    ends = row.at(stop) is NOTHING or row.word(stop) in (")", ",", ";", ".", "(", "and")
    return ends and before.says("(", "all", *lex.DASHES)


def _bracketed_side(row: Row, at: int, before: Phrase) -> tuple[Phrase, int] | None:
    if row.word(at) != "(" or before.kind is Kind.VERB or before.word in lex.SIDE_NOUNS:
        return None
    stop = next((index for index in range(at + 1, len(row)) if row.word(index) in ("(", ")")), len(row))
    sides = [phrase for phrase in row[at + 1 : stop] if phrase.kind is Kind.SIDE]
    others = [phrase for phrase in row[at + 1 : stop] if phrase.kind is not Kind.SIDE]
    if not sides or any(phrase.items or phrase.word in lex.NEGATIONS | lex.FORMERLY for phrase in others):
        return None
    if any(phrase.kind is not Kind.WORD for phrase in row[at + 1 : row.index(sides[0])]):
        return None
    points = {point: spelled for side in sides for point, spelled in side.points.items()}
    return Phrase(Kind.SIDE, word=sides[0].word, points=points, bracketed=True), min(stop + 1, len(row))


def _is_adverb(word: str) -> bool:
    return word.endswith("ly") or word in lex.ADVERBS or word in ("not", "never", "no", "longer", "once", "almost")


def _verb(row: Row, at: int, before: Phrase) -> tuple[Phrase, int] | None:
    """Auxiliaries, adverbs and a verb, as one phrase."""
    head = at
    while row.word(head) in lex.AUXILIARIES or _is_adverb(row.word(head)) or row.word(head).endswith("n't"):
        head += 1
    group = [row.word(index) for index in range(at, head)]
    auxiliaries = [word for word in group if word in lex.AUXILIARIES or word.endswith("n't")]
    word = row.word(head)
    sense = _sense(row, head, before, bool(auxiliaries))
    if sense is None and not auxiliaries:
        return None
    if sense is None:
        head, word = head - 1, auxiliaries[-1]
        sense = Sense.LIES if word in lex.BE else Sense.SHARES if word in lex.SHARE_VERBS else Sense.OTHER
    participle = word.endswith(("ing", "ed")) or word in lex.NEXT_TO or word in ("bound", "found", "set")
    past = not auxiliaries and word.endswith("ed") and before.kind is Kind.SELF and not _is_passive(row, head + 1)
    past |= not auxiliaries and sense is Sense.BORDERED and not _is_passive(row, head + 1)
    finite = (bool(auxiliaries) and auxiliaries[0] not in ("be", "being")) or past or not participle
    denials = lex.PAST_VERBS | lex.UNREAL | lex.NEGATIONS | lex.FORMERLY
    denied = past or any(each in denials or each.endswith("n't") for each in (*group, word))
    finite &= not before.says("to")
    return Phrase(Kind.VERB, word=word, sense=sense, finite=finite, denied=denied), head + 1


def _is_passive(row: Row, at: int) -> bool:
    """Whether "bordered" goes on with "by" or a side, rather than with an object."""
    while _is_adverb(row.word(at)) or row.word(at) in (",", "clockwise", "("):
        at += 1
    return row.at(at).kind is Kind.SIDE or row.word(at) in ("by", "in", "between", ":", "from", "as", "with", "to")


def _sense(row: Row, at: int, before: Phrase, after_auxiliary: bool) -> Sense | None:
    word, following = row.word(at), row.at(at + 1)
    if not word.isalpha() or (before.says("'s", *lex.DETERMINERS) and not after_auxiliary):
        return None
    if word in lex.BORDERED and (word != "bound" or _is_passive(row, at + 1)):
        return Sense.BORDERED
    if word in lex.BORDER_VERBS:
        return Sense.BORDERS if _borders_is_a_verb(row, at, before, after_auxiliary) else None
    onward = row.at(at + 1 + following.word.endswith("ly"))
    if word in lex.NEXT_TO and (onward.says("to", "with", "from") or following.kind is Kind.SIDE):
        return Sense.NEXT_TO
    for verbs, sense in (
        (lex.SHARE_VERBS, Sense.SHARES),
        (lex.LIE_VERBS, Sense.LIES),
        (lex.FORM_VERBS, Sense.FORMS),
        (lex.INCLUDE_VERBS, Sense.INCLUDES),
        (lex.OTHER_VERBS | lex.PAST_VERBS, Sense.OTHER),
    ):
        if word in verbs:
            return sense
    # A verb that is not listed shows by its ending and its place.
    if word in lex.KINDS | lex.PARTS | lex.FEATURES | lex.BORDER_NOUNS | lex.PREPOSITIONS | lex.SUBORDINATORS:
        return None
    if after_auxiliary:
        return Sense.OTHER if word.endswith(("ed", "wn", "ght", "aid", "ilt")) else None
    placed = (before.kind is Kind.SELF or before.says("and", ",", "which")) and word not in lex.DETERMINERS
    governs = following.kind in (Kind.NAME, Kind.SELF) or following.word in lex.DETERMINERS | lex.PREPOSITIONS
    governs |= following.word[:1].isdigit() or following.word.endswith("ly")
    unlisted = word.endswith(("s", "ed", "ing")) and word not in ("including", "clockwise", "plus", "whereas")
    return Sense.OTHER if placed and governs and unlisted and not following.says("of") else None


def _borders_is_a_verb(row: Row, at: int, before: Phrase, after_auxiliary: bool) -> bool:
    """As against the noun in "its borders", and the adjective in "neighbouring states"."""
    word, following = row.word(at), row.at(at + 1)
    if word.endswith("ing"):
        adjective = following.word in lex.KINDS | lex.WHOLE and following.kind is Kind.WORD
        return not adjective and following.kind is not Kind.SELF and not before.says("by", "with", "of", "from")
    if following.word in lex.BE | lex.INCLUDE_VERBS or following.says("of"):
        return False
    if after_auxiliary:
        return not any(row.word(index) in ("has", "have", "had", "no") for index in range(max(0, at - 2), at))
    if word in ("border", "neighbour", "neighbor") and (before.kind is Kind.NAME or before.word in {*lex.KINDS, ")"}):
        return (following.kind in (Kind.NAME, Kind.SELF, Kind.SIDE) and before.kind is not Kind.WORD) or following.says(
            "the"
        )
    return before.kind in (Kind.NAME, Kind.SELF, Kind.SIDE) or before.word in (
        lex.KINDS - {"land", "state"}
        | lex.PARTS
        | lex.FEATURES - {"sea", "river"}
        | lex.RELATIVES
        | {"and", ",", "but", "to", ")", ";"}
    )
