"""Tokens to segments: the stretches between commas, conjunctions and full stops."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.partof.german import words
from bot.partof.german.nouns import Kind, noun_of
from bot.partof.german.phrases import Element, chunk
from bot.partof.german.tokens import Token
from bot.partof.german.words import VERBS, Tag

_OPENERS = (Tag.ARTICLE, Tag.PREPOSITION)
_WITHIN_PHRASE = (Tag.LOWER, Tag.FILLER, Tag.NUMBER, Tag.YEAR, Tag.FORMERLY, Tag.NOW)


class Segment(NamedTuple):
    opener: Token
    """The comma, conjunction or full stop before it."""
    relative: str
    """The gender of the relative pronoun that it starts with, if any."""
    verb: Token | None
    elements: list[Element]


def segments(tokens: list[Token]) -> Iterator[Segment]:
    for opener, stretch in _stretches(tokens):
        relative = _relative(stretch) if opener.tag is Tag.COMMA else ""
        elements = chunk(stretch[1:] if relative else stretch)
        verbs = [each for each in elements if isinstance(each, Token) and each.tag in VERBS]
        # A past or modal verb governs the others: "war … gelegen", "soll … gehören".
        governing = [verb for verb in verbs if verb.tag in (Tag.WAS, Tag.OTHER_VERB)]
        # "ist der Stadt Hof zugehörig"
        meaningful = [verb for verb in verbs if verb.word in words.PARTICIPLES and verb is elements[-1]]
        yield Segment(opener, relative, next(iter(governing + meaningful + verbs), None), elements)


def _stretches(tokens: list[Token]) -> Iterator[tuple[Token, list[Token]]]:
    opener = Token(Tag.STOP, "")
    stretch: list[Token] = []
    in_phrase = False  # after an article or preposition, and before its noun
    for token, following in zip(tokens, [*tokens[1:], opener], strict=False):
        if token.tag not in (Tag.COMMA, Tag.CONJUNCTION, Tag.STOP):
            stretch.append(token)
            in_phrase = token.tag in _OPENERS or (in_phrase and token.tag in _WITHIN_PHRASE)
        elif stretch and token.tag is not Tag.STOP and _joins_words(stretch, following, in_phrase):
            continue
        else:
            if stretch:
                yield opener, stretch
            if stretch or opener.tag is not Tag.STOP:
                opener = token
            stretch, in_phrase = [], False
    if stretch:
        yield opener, stretch


def _joins_words(stretch: list[Token], following: Token, in_phrase: bool) -> bool:
    """As in "die größte und älteste Stadt", "der Freien und Hansestadt" and "der Stadt und Einheitsgemeinde"."""
    last = stretch[-1]
    if last.tag is Tag.LOWER and words.INFLECTED.fullmatch(last.word):
        return following.tag in (*_WITHIN_PHRASE, Tag.NOUN) or (in_phrase and following.tag is Tag.PREPOSITION)
    if last.tag is following.tag is Tag.NAME:  # "neben Aach, Bach und Dach"
        return next((each.word for each in reversed(stretch) if each.tag is not Tag.NAME), "") in words.BESIDES
    if last.tag is following.tag is Tag.NOUN and len(stretch) > 1 and stretch[-2].word in ("der", "zur"):
        return all((noun := noun_of(each.word)) and noun.kind is Kind.MUNICIPALITY for each in (last, following))
    return False


def _relative(stretch: list[Token]) -> str:
    """A relative clause has its verb last; ", der westlichsten Kreisstadt" and ", die Stadt liegt am" do not."""
    first, last = stretch[0], stretch[-1]
    if first.word not in words.RELATIVE_PRONOUNS or len(stretch) < 2:
        return ""
    is_article = stretch[1].tag in (Tag.NOUN, Tag.LOWER) and last.tag not in VERBS and last.tag is not Tag.LOWER
    return "" if is_article else words.RELATIVE_PRONOUNS[first.word]
