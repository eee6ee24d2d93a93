"""The reader of sentences. Pairing says which place goes with which side; the verb of each pair says what of it."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.borders import doubts
from bot.borders.readers.claims import Placing, Wording
from bot.borders.readers.pairing import Pair, pairs
from bot.borders.readers.patterns import Pattern, Tokens
from bot.borders.readers.subject import Owner, Subject
from bot.borders.readers.surroundings import Judgement
from bot.text.page import Text

LISTED = Pattern(
    "(^ (PRONOUN BE)? / BREAK|OF_BORDERS|LINK|HAS|NOW|SIDE|POSITION|ROUND) SELF|ASIDE|ROUND* (THING? BY|OF)? ASIDE* $"
)
"""What stands before a list of neighbours. After any other word, as in "exports to Dray", a name is no member."""
INTERRUPTED = Pattern("WORD (?! ANY* (STOP|COLON / BREAK BY $))")
"""Words that no rule knows stand between a verb and its list, and nothing after them takes the list up again."""
LOCATED = Pattern(
    "LIES|BE PLACE|THING|PRONOUN|ASIDE|POSITION|OFFSET|LIES|COMMA|STOP|AND|BUT|AT|BY|NOW* $"
    " / BE INDEFINITE !SUBJECT* COMMA $"
)
"""What stands before "north of Dray" if that is where the verb's subject lies."""
THEN_THE_SUBJECT = Pattern("^ (COMMA|AND|OFFSET|PLACE)* LIES|BE? SELF")
SURROUNDED = Pattern("(HAS / (^ / COMMA|STOP / HAS (?! INDEFINITE) THING|SELF) WITH) $")
"""What stands before the list in "it has Dray to the north" and "..., with Dray to the north"."""
ITS_PARTS = Pattern("^ THING COMMA PLACE")
"""It has "three quarters, Aarby in the north, ..."."""
NOT_TODAY = Pattern("NOT|FORMERLY|PAST|WAS (?! ANY* (BUT|NOW|STOP / COMMA|AND BE|BORDERS))")
ENDED = Pattern("^ (COMMA? FORMERLY / WORD|THING|SELF{0,3} NOT)")
THESE_ARE = Pattern("^ PRONOUN BE COLON? PLACE")
"""Under a heading such as "Neighbours"."""
HEDGE = Pattern("HEDGE")
THEN_A_HEDGE = Pattern("^ COMMA? !BREAK|PLACE|THING|SIDE* HEDGE")
WORDINGS = [
    (Pattern("^ BETWEEN"), Wording.LIES),
    (Pattern("^ SEPARATES"), Wording.SEPARATED),
    (Pattern("^ BORDERS|BORDERED"), Wording.BORDERS),
    (Pattern("^ BORDER|NEIGHBOUR"), Wording.NEIGHBOURS),
]
"""By the word that speaks of a border."""
ONLY_PAIRS = Pattern("(?! THING) !WORD*")
AFTER_THE_UNKNOWN = Pattern("(^ / BREAK|WHICH) !BREAK|WHICH|INDEFINITE|WORD* WORD !BREAK|WHICH|SIDE* $")
"""An unknown word before a verb or "border" in its clause may be a verb that governs it: "wants to border"."""


class Clause(NamedTuple):
    """What a verb says of its pairs."""

    verb: int
    wording: Wording
    owner: Owner
    is_loose: bool = False


def read_sentence(text: Text, subject: Subject, judgement: Judgement) -> Iterator[Placing]:
    words = subject.words(text)
    may_hide_a_neighbour = (text.links or text.templates) and words.where("OF_BORDERS")
    if not (words.neighbours or may_hide_a_neighbour):
        return
    tokens = subject.tokens(text)
    found = pairs(tokens)
    if words.where("CLOCKWISE") and not tokens.where("ROUND"):  # a side may only say where the list begins
        found = [pair.doubting(pair.places) if pair.side_first and len(found) < 3 else pair for pair in found]
    is_their_list = judgement.is_announced and tokens.hold(THESE_ARE)
    yield from _placings(tokens, found, judgement.topic, is_their_list)
    paired = {name for pair in found for at in pair.places for name in tokens[at].names}
    points = tuple(point for word in words for point in word.points)
    for name in subject.neighbours_in(text):
        if name not in paired:
            yield Placing(name, points, Wording.UNREAD, doubts.UNCLEAR_LIST)


def _placings(tokens: Tokens, found: list[Pair], topic: Owner, is_their_list: bool) -> Iterator[Placing]:
    """Those pairs that speak of the subject's present borders, or may."""
    clause, done = None, 0
    for pair in found:
        clause = _clause(tokens, pair, done, clause, topic)
        if not clause:  # a sentence that is nothing but several pairs is a list of neighbours
            is_a_list = tokens.fit(ONLY_PAIRS) and (len(found) > 1 or tokens.where("COLON"))
            clause = Clause(0, Wording.LIES, topic, is_loose=not is_a_list)
        elif is_their_list and clause.verb == 1:
            clause = Clause(1, Wording.NEIGHBOURS, topic)
        doubted = {
            doubts.ABOUT_A_PART: clause.owner is Owner.UNSURE
            or (clause.owner is Owner.LIKELY and clause.wording is Wording.SEEN_FROM),
            doubts.HEDGED: is_hedged(tokens, pair),
            doubts.LOOSE_WORDING: not _is_said(tokens, pair, done, clause),
        }
        if clause.owner is not Owner.NEIGHBOUR and not is_past_or_denied(tokens, pair, clause):
            wording = _wording(tokens, pair, clause)
            for at in pair.places:
                doubt = doubts.UNCLEAR_LIST if at in pair.unclear else doubts.first(doubted)
                yield from (Placing(name, pair.points, wording, doubt) for name in tokens[at].names)
        done = pair.last + 1


def _clause(tokens: Tokens, pair: Pair, done: int, earlier: Clause | None, topic: Owner) -> Clause | None:
    """A pair's verb is the last one before its second half. Without one, it goes on from the pair before."""
    second_half = pair.places[0] if pair.side_first else pair.sides[-1] + 1
    verbs = tokens.where("OF_BORDERS", "OF_PLACE")
    own = [at for at in verbs if min(done, pair.first) <= at < second_half]
    if pair.side_first and tokens[pair.places[0] - 1].is_("BY"):  # "and to the east by" passes over a remark's verb
        own = [at for at in own if at > pair.first or tokens[at].is_("BORDERS", "BORDERED") or not earlier]
    later = [at for at in verbs if at > pair.last]
    if not own and earlier and tokens[earlier.verb].is_("INVERTED") and tokens[pair.places[0] - 1].is_("BY"):
        return earlier._replace(owner=Owner.NEIGHBOUR)  # "Dray borders on Kelmar, and to the south on Sill"
    if not own and (earlier or not later):
        return earlier
    at = own[-1] if own else ([at for at in later if tokens[at].is_("OF_BORDERS")] or later)[0]
    owner = Owner.of_verb(tokens[at]) or topic
    if tokens[at].is_("OF_BORDERS"):
        return Clause(at, next(wording for pattern, wording in WORDINGS if tokens.hold(pattern, at, at + 1)), owner)
    if tokens[pair.sides[0]].is_("OFFSET"):
        return Clause(at, Wording.SEEN_FROM, owner, is_loose=True)  # for the pairs after it that are no offsets
    if pair.gap[0] <= at < pair.gap[1]:
        return Clause(at, Wording.LIES, topic)
    return Clause(at, Wording.LIES, owner, is_loose=not _is_surrounded(tokens, pair))


def _is_surrounded(tokens: Tokens, pair: Pair) -> bool:
    return tokens.hold(SURROUNDED, 0, pair.first) and not tokens.hold(ITS_PARTS, pair.first)


def _wording(tokens: Tokens, pair: Pair, clause: Clause) -> Wording:
    side = tokens[pair.sides[0]]
    if side.is_("OFFSET", "REVERSED"):
        return Wording.SEEN_FROM
    if side.is_("ROUND"):
        return Wording.CLOCKWISE
    return Wording.LIES if clause.wording is Wording.SEEN_FROM else clause.wording


def _is_said(tokens: Tokens, pair: Pair, done: int, clause: Clause) -> bool:
    """Whether the clause's verb is asserted, and really governs the pair."""
    is_asserted = clause.wording.is_vague or tokens[clause.verb].is_("NEIGHBOUR")
    if not is_asserted and tokens.hold(AFTER_THE_UNKNOWN, 0, clause.verb):
        return False
    if tokens[pair.sides[0]].is_("OFFSET"):
        if clause.verb > pair.last:
            return tokens.hold(THEN_THE_SUBJECT, pair.last + 1)
        return clause.wording.is_vague and tokens.hold(LOCATED, 0, pair.first)
    if clause.is_loose and not _is_surrounded(tokens, pair):
        return False
    goes_on = clause.verb >= pair.first or not tokens.hold(INTERRUPTED, max(done, clause.verb), pair.first)
    if pair.side_first:
        return goes_on or tokens[pair.places[0] - 1].is_("BY")
    return goes_on and (tokens.hold(LISTED, 0, pair.first) or tokens[pair.sides[0]].is_("BORDER"))


def is_hedged(tokens: Tokens, pair: Pair) -> bool:
    return tokens.hold(HEDGE, 0, pair.last + 2) or tokens.hold(THEN_A_HEDGE, pair.last + 1)


def is_past_or_denied(tokens: Tokens, pair: Pair, clause: Clause) -> bool:
    """From the start of the verb's clause to the end of the pair. "But", "now" and a present verb begin afresh."""
    breaks = [at for at in tokens.where("COMMA", "AND", "BUT", "STOP") if at < min(clause.verb, pair.first)]
    return tokens.hold(NOT_TODAY, max(breaks, default=0), pair.last + 1) or tokens.hold(ENDED, pair.last + 1)
