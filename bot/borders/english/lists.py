"""The members of a list of places."""

from collections.abc import Sequence

from bot.borders.english import lexicon as lex
from bot.borders.english.rows import Kind, Phrase, Row, say

Member = list[Phrase]
"""The names in one member: "the province of Sindh in Pakistan" has two, and "the sea" just its article."""

_NOT_MEMBERS = lex.ASIDES | lex.PAST | lex.NEGATIONS
_BETWEEN_MEMBERS = lex.SEPARATORS | {";"}
_ENDS_A_TAIL = lex.SEPARATORS | lex.SUBORDINATORS | lex.RELATIVES | {";", ".", "(", ")", "with", "as", "by", ""}
_NOT_THE_PLACE = lex.RELATIONS | lex.EDGE_NOUNS
_PLACING = frozenset({"across", "along", "at", "centre", "center", "middle", "sides", "elsewhere"})
_JOINTS = lex.SEPARATORS | lex.POSSESSIVES | {";", ".", "as", "well", "also"}


def members(phrases: Sequence[Phrase], *, containers: bool = True) -> list[Member]:
    """The members in order. Without `containers`, the unit after "in" is not counted as part of one."""
    found: list[Member] = [[]]
    aside, depth, opens = False, 0, False
    for at, phrase in enumerate(phrases):
        depth += phrase.says("(") - phrase.says(")")
        if not depth and phrase.among(_BETWEEN_MEMBERS) and not _is_address(phrases[max(0, at - 1) : at + 2]):
            found += [[]] if found[-1] else []
            aside, opens = False, phrase.says(",") and len(found) > 1
            continue
        if phrase.kind in (Kind.NAME, Kind.SELF) and not aside:
            found[-1] += [] if _owns_another(phrases[at + 1 : at + 4]) else [phrase]
        elif phrase.says(")"):
            aside = aside and not found[-1]
        elif phrase.kind is Kind.WORD:
            # "Dray, a colony of France, ..." has one member.
            aside |= phrase.word in _NOT_MEMBERS or (opens and phrase.says("a", "an"))
            aside |= phrase.says("in") and not containers
            aside |= phrase.says("of", "between") and phrases[at - 1].word in _NOT_THE_PLACE
            found[-1] += [phrase] if phrase.says("the", "a", "an") and not (aside or depth or found[-1]) else []
        opens = False
    return [member for member in found if member]


def _owns_another(following: Sequence[Phrase]) -> bool:
    """Whether a name goes on like "Dray's longest river", which is not Dray."""
    owns = bool(following) and following[0].says("'s")
    return owns and any(phrase.word in lex.FEATURES or phrase.word in lex.RELATIONS for phrase in following)


def _is_address(phrases: Sequence[Phrase]) -> bool:
    """Whether these three are like "Tull County, Dray": a county with its state."""
    if [phrase.kind for phrase in phrases] != [Kind.NAME, Kind.WORD, Kind.NAME] or not phrases[1].says(","):
        return False
    return [name.words[-1].text in ("County", "Parish", "Township") for name in phrases[::2]] == [True, False]


def split_points(phrases: Sequence[Phrase]) -> list[int]:
    """Where a new list begins after a whole one: at the comma in "A and B, and C"."""
    points, depth, joined, named = [], 0, False, False
    for at, phrase in enumerate(phrases):
        depth += phrase.says("(") - phrase.says(")")
        if depth:
            continue
        named |= phrase.kind is Kind.NAME
        if phrase.says("and") and named:
            joined = True
        elif phrase.says(",") and joined and _goes_on(phrases[at + 1 :]):
            points.append(at)
            joined = named = False
    return points


def _goes_on(rest: Sequence[Phrase]) -> bool:
    return bool(members(rest)) and not rest[0].says("both", "all", "in", "a", "an")


def placed_apart(phrases: Sequence[Phrase]) -> int:
    """How many members come before the last that has a place of its own: one in "A on three sides and B"."""
    count, depth, placed = 0, 0, False
    for at, phrase in enumerate(phrases):
        depth += phrase.says("(") - phrase.says(")")
        if depth or phrase.kind is not Kind.WORD:
            continue
        if placed and phrase.among(lex.SEPARATORS) and members(phrases[at:]):
            count, placed = len(members(phrases[:at])), False
        placed |= phrase.word in _PLACING or phrase.word.endswith(("north", "south", "east", "west"))
    return count


def last_split(phrases: Sequence[Phrase]) -> tuple[int, bool]:
    """Where two lists that run together part, and whether that is sure."""
    cuts = split_points(phrases) or [
        at
        for at, phrase in enumerate(phrases)
        if phrase.says(",", "and") and members(phrases[:at]) and members(phrases[at:])
    ]
    commas = [at for at in cuts if phrases[at].says(",")]
    return (commas or cuts or [len(phrases)])[-1], len(members(phrases)) <= 2 or len(commas) == 1


def opens_a_list(row: Row, side: int) -> bool:
    """Whether a side goes with what follows it: "to the east by", "to the east lies", "to the east, Dray"."""
    after = row.at(side + 1)
    if after.says("by", "with", ":", "the") or after.kind in (Kind.VERB, Kind.NAME, Kind.SELF):
        return True
    while row.word(side + 1) == "," and row.word(side + 2) != "and":
        # With commas on both sides, the end of the list tells: in "A, to the north, B, to the east" no name is left.
        stop = next((at for at in range(side + 1, len(row)) if row[at].points), len(row))
        if not members(row[side + 1 : stop]):
            return False
        if stop == len(row) or row.word(stop - 1) in (";", "and") or row.word(stop + 1) in ("by", "with"):
            return True
        if row.word(stop - 1) != ",":
            return False
        side = stop
    return row.at(side + 1).kind is Kind.NAME


def tail(row: Row, first: int) -> list[Phrase]:
    """The words between a side and the next item, which may limit it: "only on paper", "respectively"."""
    if any(phrase.says("respectively") for phrase in row[first : first + 2]):
        return [say("respectively")]
    stop = next(at for at in range(first, len(row) + 1) if row.word(at) in _ENDS_A_TAIL)
    return row[first:stop] if row.at(stop).kind is Kind.WORD or row.word(first) in ("until", "till") else []


def trimmed(phrases: Sequence[Phrase]) -> list[Phrase]:
    """Without the words at either end that only join an item to the next."""
    kept = [at for at, phrase in enumerate(phrases) if not phrase.among(_JOINTS)]
    return list(phrases[kept[0] : kept[-1] + 1]) if kept else []
