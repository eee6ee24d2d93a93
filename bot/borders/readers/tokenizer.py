"""A text as tokens: a known name, a compass point, a phrase of the language's file, or else a single word."""

from collections.abc import Iterator
from functools import lru_cache

from bot.borders.readers.compass_tokens import Points
from bot.borders.readers.language import Language
from bot.borders.readers.name_tokens import Mentions
from bot.borders.readers.names import Gazetteer
from bot.borders.readers.patterns import Pattern, Token, Tokens
from bot.borders.readers.word_splitting import KindsOf, Line, NextToken
from bot.domain.places import Item
from bot.text.page import Text

YEARS = range(1000, 2200)
_LONGEST_PHRASE = 8
_LONGEST_SIDE = 60
_ONLY_A_SIDE = Pattern("(?= ANY* COMPASS) COMPASS|AT|THE|FLANK|BORDER|AND|COMMA|DASH|OPEN|CLOSE|COLON+")


def tokenize(text: Text, gazetteer: Gazetteer, kinds_of: KindsOf) -> Tokens:
    return Tokens(_tokens(Line(text, gazetteer.language, kinds_of), gazetteer))


@lru_cache(10_000)
def plain_words(text: Text, language: Language) -> Tokens:
    """The tokens of a text when no place is known."""
    return tokenize(text, Gazetteer(Item(""), [], language, {}), language.kinds)


def has_a_point(text: Text, language: Language) -> bool:
    return language.may_give_direction(text.text) and any(word.points for word in plain_words(text, language))


def is_a_side(text: Text, language: Language) -> bool:
    """Whether a row or cell is nothing but "North", "To the north and east:" or the like."""
    if len(text.text) > _LONGEST_SIDE or not language.may_give_direction(text.text):
        return False
    return plain_words(text._replace(text=text.text + ":"), language).fit(_ONLY_A_SIDE)


def _tokens(line: Line, gazetteer: Gazetteer) -> Iterator[Token]:
    mentions = Mentions(line, gazetteer)
    points, at = Points(line, mentions.fit), 0
    while at < len(line.words):
        name, point = mentions.at(at), points.at(at)
        if name and point and name[0] <= point[0] and line.kinds(at - 1) & {"AT", "THE"} and at not in line.links:
            name = None  # "im Norden" is no place, even if a neighbour is called Norden
        at, token = (
            name or point or _linked_stranger(line, mentions, at) or _phrase(line, at) or _word(line, mentions, at)
        )
        yield token


def _linked_stranger(line: Line, mentions: Mentions, at: int) -> NextToken | None:
    """A link with a capital is one name, so no compass word or neighbour is found inside it: [[Dray de Arriba]]."""
    if at not in line.links:
        return None
    stop = line.links[at][1]
    inside = range(at, stop)
    is_a_feature = any("FEATURE" in line.kinds(each) for each in inside)
    is_a_name = any(line.has_capital(each, each + 1) and not line.kinds(each) for each in inside)
    if not is_a_name or (line.kinds(at) and is_a_feature):
        return None
    return mentions.name(at, stop)


def _phrase(line: Line, at: int) -> NextToken | None:
    language = line.language
    if line.lower[at] in language.phrase_openers:
        for stop in range(min(at + _LONGEST_PHRASE, len(line.words)), at + 1, -1):
            kinds = language.phrases.get(tuple(line.lower[at:stop]))
            if kinds and (language.spelling.capitalises_nouns or "ERA" in kinds or not line.has_capital(at + 1, stop)):
                return stop, line.token(at, stop, kinds)
    return None


def _word(line: Line, mentions: Mentions, at: int) -> NextToken:
    text = line[at].text
    if kinds := line.kinds(at):
        return at + 1, line.token(at, at + 1, kinds)
    if text[0].isdigit():
        return at + 1, line.token(at, at + 1, {"NUMBER", "YEAR"} if _is_a_year(line, at) else {"NUMBER"})
    if not text[0].isalpha() or text[0].islower():
        return at + 1, line.token(at, at + 1, {"WORD"})
    stop, token = mentions.name(at, at + 1)
    return stop, token if at or at in line.links else token._replace(kinds=token.kinds | {"OPENER"})


def _is_a_year(line: Line, at: int) -> bool:
    """ "1974" and "1970s" are; "1200 m" and "pop. 1200" are not."""
    digits, before = line[at].text[:4], at - 1 - bool(line.kinds(at - 1) & {"COLON", "OF"})
    is_a_figure = "COUNT" in line.kinds(before) or line.kinds(at + 1) & {"COUNT", "UNIT"}
    return digits.isdecimal() and int(digits) in YEARS and not line[at].text[4:5].isdigit() and not is_a_figure
