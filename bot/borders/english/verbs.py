"""Verbs with their auxiliaries, and what they say of a place."""

from functools import lru_cache

from bot.borders.english import lexicon as lex
from bot.borders.english.rows import NOTHING, Kind, Merge, Phrase, Row, Sense

_SENSES = {
    verb: sense
    for verbs, sense in (
        (lex.OTHER_VERBS | lex.PAST_VERBS, Sense.OTHER),
        (lex.INCLUDE_VERBS, Sense.INCLUDES),
        (lex.FORM_VERBS, Sense.FORMS),
        (lex.LIE_VERBS, Sense.LIES),
        (lex.SHARE_VERBS, Sense.SHARES),
    )
    for verb in verbs
}
_LISTED = lex.BORDERED.union(lex.BORDER_VERBS, lex.NEXT_TO, _SENSES)
_NOT_TODAY = lex.PAST_VERBS | lex.UNREAL | lex.DENIALS
_NOT_VERBS = lex.KINDS | lex.PARTS | lex.FEATURES | lex.BORDER_NOUNS | lex.PREPOSITIONS | lex.SUBORDINATORS
_BEFORE_NOUNS = lex.DETERMINERS | {"'s"}
_AFTER_VERBS = lex.DETERMINERS | lex.PREPOSITIONS
_KINDS_OF_PLACE = lex.KINDS | lex.WHOLE
_BEFORE_BORDERS = (lex.KINDS | lex.PARTS | lex.FEATURES | lex.RELATIVES | {"and", ",", "but", "to", ")", ";"}) - (
    lex.BORDER_ADJECTIVES - {"county"}
)


def with_verbs(row: Row) -> Row:
    return row.merged(_verb, _may_open)


@lru_cache(50_000)
def _may_open(word: str) -> bool:
    return word in _LISTED or word.endswith(("s", "ed", "ing")) or _is_auxiliary(word) or _is_adverb(word)


def _is_auxiliary(word: str) -> bool:
    return word in lex.AUXILIARIES or word.endswith("n't")


def _is_adverb(word: str) -> bool:
    return word.endswith("ly") or word in lex.ADVERBS or word in ("not", "never", "no", "longer", "once", "almost")


def _verb(row: Row, at: int, done: Row) -> Merge:
    """Auxiliaries, adverbs and a verb, as one phrase."""
    before, head = done.last, at
    while _is_auxiliary(word := row.word(head)) or _is_adverb(word):
        head += 1
    group = [row.word(index) for index in range(at, head)]
    auxiliaries = [*filter(_is_auxiliary, group)]
    sense = _sense(row, head, before, bool(auxiliaries))
    if sense is None and not auxiliaries:
        return None
    if sense is None:
        head, word = head - 1, auxiliaries[-1]
        sense = Sense.LIES if word in lex.BE else Sense.SHARES if word in lex.SHARE_VERBS else Sense.OTHER
    participle = word.endswith(("ing", "ed")) or word in lex.NEXT_TO or word in ("bound", "found", "set")
    may_be_past = sense is Sense.BORDERED or (word.endswith("ed") and before.kind is Kind.SELF)
    past = may_be_past and not auxiliaries and not _is_passive(row, head + 1)
    finite = (bool(auxiliaries) and auxiliaries[0] not in ("be", "being")) or past or not participle
    denied = past or any(each in _NOT_TODAY or each.endswith("n't") for each in (*group, word))
    denied |= before.says("to") and word.endswith("ing")  # "comes close to bordering"
    return Phrase(Kind.VERB, word=word, sense=sense, finite=finite and not before.says("to"), denied=denied), head + 1


def _is_passive(row: Row, at: int) -> bool:
    """Whether "bordered" goes on with "by" or a side, rather than with an object."""
    while _is_adverb(row.word(at)) or row.word(at) in (",", "clockwise", "("):
        at += 1
    return row.at(at).kind is Kind.SIDE or row.word(at) in ("by", "in", "between", ":", "from", "as", "with", "to")


def _sense(row: Row, at: int, before: Phrase, after_auxiliary: bool) -> Sense | None:
    word, following = row.word(at), row.at(at + 1)
    if (
        not word.isalpha()
        or (before.says("as") and word == "follows")
        or (before.among(_BEFORE_NOUNS) and not after_auxiliary)
    ):
        return None
    if word in lex.BORDERED and (word != "bound" or _is_passive(row, at + 1)):
        return Sense.BORDERED
    if word == "landlocked" and following.says("by", "between"):
        return Sense.BORDERED
    if word in lex.BORDER_VERBS:
        return Sense.BORDERS if _borders_is_a_verb(row, at, before, after_auxiliary) else None
    onward = row.at(at + 1 + following.word.endswith("ly"))
    if word in lex.NEXT_TO and (onward.says("to", "with", "from") or following.kind is Kind.SIDE):
        return Sense.NEXT_TO
    if word in _SENSES or word in _NOT_VERBS:
        return _SENSES.get(word)
    # A verb that is not listed shows by its ending and its place.
    if after_auxiliary:
        return Sense.OTHER if word.endswith(("ed", "wn", "ght", "aid", "ilt")) else None
    placed = (before.kind is Kind.SELF or before.says("and", ",", "which")) and word not in lex.DETERMINERS
    governs = following.kind in (Kind.NAME, Kind.SELF) or following.word in _AFTER_VERBS
    governs |= following.word[:1].isdigit() or following.word.endswith("ly")
    unlisted = word.endswith(("s", "ed", "ing")) and word not in ("including", "clockwise", "plus")
    return Sense.OTHER if placed and governs and unlisted and not following.says("of") else None


def _borders_is_a_verb(row: Row, at: int, before: Phrase, after_auxiliary: bool) -> bool:
    """As against the noun in "its borders", and the adjective in "neighbouring states"."""
    word, following = row.word(at), row.at(at + 1)
    if word.endswith("ing"):
        adjective = following.among(_KINDS_OF_PLACE) or (before is NOTHING and word.startswith("neighbo"))
        return not adjective and following.kind is not Kind.SELF and not before.says("by", "with", "of", "from")
    if following.word in lex.BE or following.word in lex.INCLUDE_VERBS or following.says("of"):
        return False
    if after_auxiliary:
        return not any(row.word(index) in ("has", "have", "had", "no") for index in range(max(0, at - 2), at))
    if word == "borders" and following.kind is Kind.NAME:
        return True
    plural_subject = before.kind is Kind.NAME or before.word in lex.KINDS or before.says(")")
    if word in ("border", "neighbour", "neighbor") and plural_subject:
        named = following.kind in (Kind.NAME, Kind.SELF, Kind.SIDE) and before.kind is not Kind.WORD
        return named or following.says("the")
    return before.kind in (Kind.NAME, Kind.SELF, Kind.SIDE) or before.word in _BEFORE_BORDERS
