"""Who or what each clause speaks of."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from bot.borders.english import lexicon as lex
from bot.borders.english.rows import Kind, Phrase, Row

_OPENS_A_CLAUSE = lex.SUBORDINATORS | lex.RELATIVES
_INTRODUCES = lex.PREPOSITIONS | lex.SUBORDINATORS | lex.ADVERBS | lex.FORMERLY | {"however", "apart"}


class About(Enum):
    SUBJECT = auto()
    PART = auto()  # a part of the subject, or something that may or may not be the subject
    SURROUNDINGS = auto()  # the subject's neighbours or borders: "Its neighbours are ..."
    NEIGHBOUR = auto()
    OTHER = auto()


class Topic(NamedTuple):
    about: About
    phrases: Sequence[Phrase] = ()


class Context(NamedTuple):
    """What the earlier sentences have settled."""

    opening: bool = False
    """This is the first sentence of the article, which is about its subject under whatever name."""
    kinds: frozenset[str] = frozenset()
    """The nouns that the subject can go by; empty if the article has not said what it is."""
    elsewhere: bool = False
    """The last sentence was about a neighbour, so that "it" is that neighbour."""
    listed: bool = False
    """This is an entry in a list of the subject's neighbours."""
    rival: bool = False
    """The last sentence was about some other named thing, which "it" may well be."""

    def fits(self, noun: str) -> bool:
        """Whether "the" and this noun can stand for the subject."""
        return not self.kinds or noun in self.kinds or noun not in lex.KINDS


def kinds_of(row: Row) -> frozenset[str]:
    """The nouns that fit a place which this opening sentence defines."""
    verb = next((at for at, phrase in enumerate(row) if phrase.kind is Kind.VERB and phrase.finite), len(row))
    stop = next((at for at in range(verb + 1, len(row)) if _ends_a_definition(row[at])), len(row))
    said = {word.text.lower() for word in row.span(0, stop)}
    families = [family for family in (lex.NATIONS, lex.DIVISIONS, lex.SETTLEMENTS) if said & family]
    if said & lex.AREAS:
        families += [lex.NATIONS, lex.DIVISIONS]
    if not families:
        return frozenset()
    # These usually mean the larger unit that a place lies in, unless it is said to be one itself.
    sovereign = said & lex.AREAS or said & lex.NATIONS - {"state", "states"} or "sovereign" in said
    larger = {"county"} - said if sovereign else {"county", "state", "country", "nation"} - said
    plurals = {"county"} if said & {"counties", "shire"} else {"state"} if "states" in said else set()
    return lex.AREAS.union(*families) - (larger - plurals)


def _ends_a_definition(phrase: Phrase) -> bool:
    return phrase.kind is Kind.VERB or phrase.words[0].text in ("in", "within")


def subject_start(row: Row, verb: int) -> int:
    """Where the grammatical subject of a finite verb begins; at the verb itself if it has none of its own."""
    plural = not row[verb].words[0].text.endswith("s") and not row[verb].denied
    at, listing = verb, False
    while at > 0:
        before = row[at - 1]
        if before.says(")"):
            at = next((index for index in range(at - 1, -1, -1) if row.word(index) == "("), at - 1)
            continue
        if before.kind is Kind.SELF and before.word in lex.PRONOUNS and at == verb:
            return at - 1
        if before.says("and") and row.word(at - 3) == "between" and row.word(at - 4) in lex.BORDER_NOUNS:
            at -= 2
        elif before.says("and", ",") and at < verb and row.at(at - 2).kind is Kind.NAME and plural:
            listing |= before.says("and")
            if not listing:
                break
        elif before.kind in (Kind.VERB, Kind.SIDE, Kind.BEYOND) or before.word in _OPENS_A_CLAUSE:
            return verb if before.kind is Kind.BEYOND and at == 1 and at + 1 == verb else at
        elif before.says(",", ";", ":", "and", "(", "–", "—"):
            break
        at -= 1
    return at


def main_topic(row: Row, context: Context) -> Topic:
    """What the main clause is about."""
    if context.opening and not any(phrase.items for phrase in row[:2]):
        return Topic(About.SUBJECT)
    depth = 0
    for at, phrase in enumerate(row):
        depth += phrase.says("(") - phrase.says(")")
        if phrase.kind is Kind.VERB and phrase.finite and not depth and row.word(at - 1) not in lex.RELATIVES:
            first = subject_start(row, at)
            is_main = _is_opening(row[0]) or not any(each.says("and", "but", ";") for each in row[:first])
            if first < at and is_main and row.word(first - 1) not in lex.SUBORDINATORS:
                return topic_of(row[first:at], context)
            if row[0].kind is Kind.BEYOND:  # "North of Dray lies Kelmar"
                return topic_of(row[at + 1 : at + 2], context)
            if not _is_opening(row[0]):
                break
    first = 0
    while first < len(row) and _is_opening(row[first]):
        first = next((at + 1 for at in range(first, len(row)) if row.word(at) == ","), len(row))
    stop = next((at for at in range(first, len(row)) if row[at].kind is Kind.VERB or row.word(at) == ","), len(row))
    return topic_of(row[first:stop], context)


def _is_opening(phrase: Phrase) -> bool:
    """Whether a phrase begins an introduction such as "Located in Asia," rather than a subject."""
    if phrase.kind is Kind.WORD:
        return phrase.word in _INTRODUCES or phrase.word.endswith(("ed", "ing", "ly", "wise"))
    return phrase.kind in (Kind.VERB, Kind.SIDE, Kind.BEYOND)


def topic_of(phrases: Sequence[Phrase], context: Context) -> Topic:
    """What a grammatical subject stands for."""
    row = Row(phrases)
    if not row:
        return Topic(About.OTHER)
    selves = [at for at, phrase in enumerate(row) if phrase.kind is Kind.SELF]
    last = selves[-1] if selves else -1
    # An introduction may lack its comma: "Today the county", "In the north it".
    heads = last == 0 or (last == len(row) - 1 and _is_opening(row[0]) and row.word(last - 1) not in lex.PREPOSITIONS)
    if selves and (heads or selves[0] == 0) and row.word(selves[0] + 1) != "'s":
        noun = row[last if heads else 0].word
        if noun and context.elsewhere:
            return Topic(About.NEIGHBOUR if noun in lex.PRONOUNS else About.PART, phrases)
        fits = context.fits(noun) and not (context.rival and noun in lex.PRONOUNS)
        return Topic(About.SUBJECT if fits else About.PART, phrases)

    said = {phrase.word for phrase in row}
    owned = any(
        phrase.kind is Kind.NAME and (row.word(at + 1) == "'s" or row.word(at - 1) in ("of", "to", "between"))
        for at, phrase in enumerate(row)
    )
    around = said & lex.EDGE_NOUNS or (said & lex.NEIGHBOURING and said & lex.KINDS)
    if around and not owned and not said & lex.PAST:
        return Topic(About.OTHER if context.elsewhere and not selves else About.SURROUNDINGS, phrases)
    if around and "between" in said and not selves:
        return Topic(About.OTHER)
    if any(phrase.items for phrase in row):
        return Topic(About.NEIGHBOUR, phrases)
    partial = (said & lex.PARTS or said & lex.AREAS) and not owned and not said & lex.FEATURES
    return Topic(About.PART if partial and not context.elsewhere else About.OTHER, phrases)
