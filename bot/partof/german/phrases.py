"""Tokens to noun phrases, each with its preposition, its adjectives and the name that it carries."""

from dataclasses import dataclass, field
from re import Pattern

from bot.partof.german import names, words
from bot.partof.german.nouns import PLACES, UNITS, Kind, Noun, noun_of
from bot.partof.german.tokens import Token
from bot.partof.german.words import Tag

_MODIFIERS = frozenset({Tag.LOWER, Tag.NUMBER, Tag.YEAR, Tag.FILLER, Tag.NOW, Tag.FORMERLY})
_ASIDES = words.words("seit bis ab mit nach")
_END = Token(Tag.STOP, "")


@dataclass(slots=True)
class Phrase:
    """For example "im [oberfränkischen] Landkreis Hof"."""

    preposition: str = ""
    article: str = ""
    modifiers: list[Token] = field(default_factory=list)
    head: str = ""
    noun: Noun | None = None
    name: Token | None = None
    owner: Token | None = None
    """A name used as an adjective: "ein Kölner Stadtteil"."""
    inner: list["Phrase"] = field(default_factory=list)
    """The phrases between article and adjective: "ein [zur Stadt Hof] gehörender Weiler"."""
    dated: bool = False
    one_of: bool = False
    """The subject is one of these: "einer der zehn Ortsteile"."""

    @property
    def kind(self) -> Kind | None:
        """None for a bare name."""
        return self.noun.kind if self.noun else Kind.OTHER if self.head or not self.name else None

    @property
    def limits(self) -> bool:
        """Whether it limits a claim to the past or the future: "bis 1972", "ab 2031"."""
        if self.preposition not in ("bis", "ab"):
            return False
        is_amount = any(token.tag is Tag.NUMBER for token in self.modifiers)
        return self.dated or (bool(self.head) and self.kind is Kind.OTHER and not is_amount)

    @property
    def gender(self) -> str:
        """Empty where it is not known. A name without an article is neuter."""
        if self.noun:
            return self.noun.gender
        return "f" if self.article in ("der", "zur") else "" if self.article or self.head else "n"

    def has(self, pattern: Pattern[str]) -> bool:
        return bool(self.modifiers) and any(pattern.fullmatch(token.word.lower()) for token in self.modifiers)


Element = Phrase | Token


def chunk(tokens: list[Token]) -> list[Element]:
    """The phrases of a stretch without clause boundaries, and the words between them."""
    elements: list[Element] = []
    waiting: Phrase | None = None  # has its article, and its noun is yet to come
    position = 0
    while position < len(tokens):
        if not _starts_phrase(tokens, position, after_article=waiting is not None):
            token, position = tokens[position], position + 1
            if waiting and token.tag in _MODIFIERS:
                waiting.modifiers.append(token)
            else:
                elements.append(token)
            continue
        phrase, position = _phrase(tokens, position)
        if not waiting:
            if phrase.article and not (phrase.head or phrase.name or phrase.dated):
                waiting = phrase
            else:
                elements.append(phrase)
        elif closed := _close(waiting, phrase):
            elements.append(closed)
            waiting = None
        else:
            waiting.inner.append(phrase)
    return [*elements, waiting] if waiting else elements


def _close(waiting: Phrase, phrase: Phrase) -> Phrase | None:
    """The whole of a phrase that had only its article, if this is the rest of it."""
    is_counted = any(token.tag is Tag.NUMBER or token.word in words.NUMERALS for token in phrase.modifiers)
    is_plural = phrase.noun and (phrase.noun.plural or is_counted)  # "Weiler" is its own plural
    is_group = is_plural and (phrase.preposition == "von" or phrase.article == "der")
    is_ranked = any(token.word.endswith(("ste", "ßte")) for token in waiting.modifiers[-1:])
    if is_group and (is_ranked or not waiting.inner) and waiting.article in words.PARTITIVES:
        phrase.one_of = True
    elif phrase.preposition or phrase.article or not phrase.modifiers:
        return None
    phrase.preposition, phrase.article = waiting.preposition, waiting.article
    phrase.modifiers, phrase.inner = waiting.modifiers + phrase.modifiers, waiting.inner
    return phrase


def _starts_phrase(tokens: list[Token], position: int, after_article: bool) -> bool:
    tag, word = tokens[position][:2]
    following = _at(tokens, position + 1)
    if tag is Tag.LOWER:
        if words.COMPASS.fullmatch(word):
            return following.tag is not Tag.LOWER and following.tag is not Tag.STOP
        if words.INFLECTED.fullmatch(word) or word == "ehem":
            return following.tag in (Tag.LOWER, Tag.NOUN, Tag.NAME)
        return False
    if tag is Tag.FORMERLY:
        return following.tag is Tag.LOWER and not after_article and bool(words.INFLECTED.fullmatch(following.word))
    return tag in (Tag.PREPOSITION, Tag.ARTICLE, Tag.NOUN, Tag.NAME, Tag.NUMBER)


def _phrase(tokens: list[Token], position: int) -> tuple[Phrase, int]:
    phrase = Phrase()
    # The first preposition counts: "bis zum", "nahe bei", "südlich von".
    while (token := _at(tokens, position)).tag is Tag.PREPOSITION or words.COMPASS.fullmatch(token.word):
        phrase.preposition = phrase.preposition or words.CONTRACTIONS.get(token.word, token.word)
        if token.word in words.CONTRACTIONS:
            phrase.article = token.word
        position += 1
        if phrase.article:
            break
    if token.tag is Tag.ARTICLE and not phrase.article:
        phrase.article, position = token.word, position + 1
    while (token := _at(tokens, position)).tag in _MODIFIERS:
        if words.COMPASS.fullmatch(token.word) and _at(tokens, position + 1).tag is not Tag.LOWER:
            return phrase, position
        position += 1
        if token.tag is Tag.YEAR and phrase.preposition in words.OF_TIME and not phrase.article:
            phrase.dated = True
            return phrase, position
        if token.tag is Tag.NOW and phrase.preposition == "bis":
            return phrase, position
        phrase.modifiers.append(token)
    return phrase, _nouns(phrase, tokens, position)


def _nouns(phrase: Phrase, tokens: list[Token], position: int) -> int:
    """Reads the head and the name into the phrase. Returns the position after them."""
    while (token := _at(tokens, position)).tag in (Tag.NOUN, Tag.NAME):
        following = _at(tokens, position + 1)
        if token.tag is Tag.NAME and phrase.article and not phrase.head and _is_title(token, following):
            phrase.head = token.word
        elif token.tag is Tag.NAME:
            if phrase.head or token.is_subject or not _is_adjective(token, following):
                _name(phrase, token)
                return position + 1
            phrase.owner = token
        elif not phrase.noun:
            noun = noun_of(token.word)
            if noun and noun.kind in PLACES and phrase.head and phrase.preposition in _ASIDES:
                return position  # "ist seit der Gebietsreform | Ortsteil von"
            is_bare = phrase.preposition in words.BEFORE_NAME and not phrase.article and not phrase.modifiers
            if is_bare and not noun_of(token.word, compounds=False) and following.tag is not Tag.NAME:
                phrase.name = token  # no mention, but a place all the same
            else:
                phrase.head, phrase.noun = token.word, noun
        elif phrase.kind in UNITS and not noun_of(token.word, compounds=False):
            phrase.name = token
        position += 1
    while phrase.head and (token := _at(tokens, position)).tag in (Tag.YEAR, Tag.NUMBER):
        if token.tag is Tag.YEAR and phrase.kind is Kind.OTHER:
            phrase.dated = True
        elif phrase.kind not in UNITS or _at(tokens, position + 1).tag is not Tag.ARTICLE:
            break  # otherwise "im Stadtbezirk 3 der Stadt"
        position += 1
    return position


def _is_title(name: Token, following: Token) -> bool:
    """A linked common noun passes for a name: "im [[Regierungsbezirk]] [[Köln]]"."""
    is_pair = following.tag is Tag.NAME and not (name.is_subject or following.is_subject)
    return is_pair and not names.noun_within(name.word) and not names.noun_within(following.word)


def _is_adjective(name: Token, following: Token) -> bool:
    is_county = following.tag is Tag.NAME and names.noun_within(following.word) is not None
    return name.word.endswith("er") and (following.tag is Tag.NOUN or is_county)


def _name(phrase: Phrase, name: Token) -> None:
    is_superlative = any(token.word.endswith(("sten", "ßten")) for token in phrase.modifiers)
    if phrase.kind in UNITS and name.word.endswith("s") and (is_superlative or names.is_region(name.word)):
        return  # "der kleinsten Stadt Hessens" does not name the town
    phrase.name = name
    if names.is_special_county(f"{phrase.head} {name.word}"):
        phrase.noun = noun_of("Kreis")
    elif noun_of(name.word, compounds=False) and not phrase.head and phrase.has(words.NAMESAKE):
        phrase.noun = noun_of(name.word)  # "des gleichnamigen [[Landkreis Hof|Landkreises]]"
    elif not phrase.head and (noun := names.noun_within(name.word)):
        # "von Amt Neuhaus" and "von Markt Schwaben" name municipalities; the kinds would have an article.
        phrase.noun = noun if phrase.article or not phrase.preposition or noun.kind is Kind.COUNTY else None


def _at(tokens: list[Token], position: int) -> Token:
    return tokens[position] if position < len(tokens) else _END
