"""The reader of list rows, table cells and the fields of boxes. They have no verb, so every word must be known."""

from collections.abc import Iterator

from bot.borders import doubts
from bot.borders.readers.claims import Placing, Wording
from bot.borders.readers.dates import clauses, is_not_today
from bot.borders.readers.pairing import pairs
from bot.borders.readers.passages import Passage
from bot.borders.readers.patterns import Pattern, Tokens
from bot.borders.readers.subject import Subject
from bot.text.page import Text

ONLY_PLACES = Pattern("PLACE|THING|ASIDE|COMMA|AND|STOP|WITH*")
PLACES_AND_SIDES = Pattern(
    "PLACE|THING|SIDE|ROUND|ASIDE|BREAK|BY|OF|BORDERS|BORDERED|LIES|BE|SELF* (ACROSS !SIDE|KNOWN*)?"
)
A_SIDE_OF_ITS_OWN = Pattern("UNSEEN|COMPASS")
ADJECTIVES = Pattern("^ KIND WORD / WORD+ KIND|NAME")
WHEREABOUTS = Pattern("ACROSS|FEATURE")
"""A remark such as "across the old bridge" says where the border runs, whatever its other words."""


def read_row(passage: Passage, subject: Subject) -> Iterator[Placing]:
    text, wording = passage.content, Wording(passage.form)
    words, tokens = subject.words(text), subject.tokens(text)
    if is_not_today(words):
        return
    has_a_remark = has_an_unknown_word(words, text, subject)
    if passage.side:
        is_unknown = has_a_remark or words.hold(A_SIDE_OF_ITS_OWN) or not tokens.fit(ONLY_PLACES)
        doubt = doubts.UNKNOWN_REMARK if is_unknown else None
        yield from (Placing(name, (passage.side,), wording, doubt) for token in tokens for name in token.names)
        return
    is_unknown = (has_a_remark or not tokens.fit(PLACES_AND_SIDES)) and not tokens.where("ROUND")
    found = [pair for pair in pairs(tokens) if not tokens[pair.sides[0]].is_("OFFSET")]
    for pair in found:
        has_one_side = len(found) == 1 and len(pair.points) == 1 and not tokens[pair.sides[0]].is_("UNCLEAR")
        for at in pair.places:
            is_unclear = at in pair.unclear and not has_one_side
            doubt = doubts.first({doubts.UNKNOWN_REMARK: is_unknown, doubts.UNCLEAR_LIST: is_unclear})
            yield from (Placing(name, pair.points, wording, doubt) for name in tokens[at].names)


def has_an_unknown_word(words: Tokens, text: Text, subject: Subject) -> bool:
    """The rules pass over brackets, so this looks at single words. One beside a kind of place is an adjective."""
    for clause in clauses(words):
        unknown = (clause[at] for at in clause.where("WORD") if not clause.hold(ADJECTIVES, max(0, at - 1)))
        spelled = (text.text[word.start : word.end] for word in unknown)
        if not clause.hold(WHEREABOUTS) and not all(map(subject.language.surroundings.is_listed, spelled)):
            return True
    return False
