"""A text as tokens: each word gets its kinds, and names and compass points are found."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from bot.borders.readers.language import Language
from bot.borders.readers.names import Fit, Gazetteer, Rank, Word, words
from bot.borders.readers.patterns import Name, Pattern, Point, Token, Tokens
from bot.domain.compass import Direction
from bot.domain.places import Item
from bot.text.page import OPAQUE, Link, Text

PUNCTUATION = {
    **dict.fromkeys(",\n•·", "COMMA"),
    **dict.fromkeys("&/+", "AND"),
    **dict.fromkeys("-–—‐‑−", "DASH"),
    ";": "STOP",
    ":": "COLON",
    "(": "OPEN",
    "[": "OPEN",
    ")": "CLOSE",
    "]": "CLOSE",
    "°": "PARALLEL",
    "'s": "POSSESSIVE",
    "’s": "POSSESSIVE",
    OPAQUE: "UNSEEN",
}
KINDS = {
    *PUNCTUATION.values(),
    *Direction.__members__,
    *("POINT", "ADJECTIVE", "NUMBER", "YEAR", "WORD", "NAME", "KIND"),
    "KNOWN",  # a name that fits a neighbour
    "OWN",  # a name that fits the subject
    "OPENER",  # an unknown word that may have its capital only because it opens the text
    "FOREIGN",  # a kind of place that the subject is not
    "CAPITAL",  # it begins with a capital letter
    "JOINED",  # a hyphen ties it to the word before
    "LINKED",  # a link begins with it
}
"""The kinds that a token may have beside those in a language's table of words."""
_LONGEST_PHRASE = 8
_LONGEST_SIDE = 60
_ONLY_A_SIDE = Pattern("(?= ANY* POINT|ADJECTIVE) POINT|ADJECTIVE|AT|THE|FLANK|BORDER|AND|COMMA|DASH|OPEN|CLOSE|COLON+")
_AROUND_A_POINT = {"COMMA", "AND", "OPEN", "CLOSE", "COLON", "STOP", "DASH", "BY"}
_NOT_AFTER_A_POINT = {"KIND", "WORD", "A"}

Found = tuple[int, Token]
"""A token, and the word after it."""


def tokenize(text: Text, gazetteer: Gazetteer, kinds: Callable[[str], frozenset[str]]) -> Tokens:
    """`kinds` gives the kinds of a word in lower case."""
    return Tokens(_Scanner(text, gazetteer, kinds).tokens())


@lru_cache(10_000)
def plain_words(text: Text, language: Language) -> Tokens:
    """The tokens of a text when no place is known."""
    return tokenize(text, Gazetteer(Item(""), [], language, {}), language.kinds)


def is_a_side(text: Text, language: Language) -> bool:
    """Whether a row or cell is nothing but "North", "To the north and east:" or the like."""
    if len(text.text) > _LONGEST_SIDE or not language.may_give_direction(text.text):
        return False
    return plain_words(text._replace(text=text.text + ":"), language).fit(_ONLY_A_SIDE)


class _Scanner:
    def __init__(self, text: Text, gazetteer: Gazetteer, kinds: Callable[[str], frozenset[str]]) -> None:
        self._words, self._gazetteer, self._language = words(text.text), gazetteer, gazetteer.language
        self._lower = [word.text.lower() for word in self._words]
        self._kinds_of = kinds
        self._links = {at: found for link in text.links for at, found in _words_of(link, self._words)}
        letters = {word.text for word in self._words if self._language.abbreviated(word.text)}
        # Alone, "(SO)" is as likely the canton of Solothurn or the province of Sondrio.
        self._reads_letters = self._language.compass.lone_letters or len(letters) > 2

    def tokens(self) -> Iterator[Token]:
        at = 0
        while at < len(self._words):
            name, point = self._linked_name(at) or self._known_name(at), self._point(at)
            if name and point and name[0] <= point[0] and self._before(at) & {"AT", "THE"} and at not in self._links:
                name = None  # "im Norden" is no place, even if a neighbour is called Norden
            at, token = name or point or self._phrase(at) or self._word(at)
            yield token

    def _token(self, first: int, stop: int, kinds: set[str] | frozenset[str]) -> Token:
        word = self._words[first]
        marks = {"CAPITAL": word.text[0].isupper() and first > 0, "JOINED": word.joined, "LINKED": first in self._links}
        return Token(frozenset({*kinds, *filter(marks.get, marks)}), word.start, self._words[stop - 1].end)

    def _name(self, first: int, stop: int, fit: Fit | None = None, link: str = "") -> Found:
        kinds = {"NAME", *["KNOWN"] * bool(fit and fit.neighbours), *["OWN"] * bool(fit and fit.subject)}
        token = self._token(first, stop, kinds)
        loose = bool(fit and self._may_be_longer(first, fit))
        return stop, token._replace(names=(Name(token.start, token.end, fit.neighbours if fit else (), link, loose),))

    def _may_be_longer(self, first: int, fit: Fit) -> bool:
        """ "Kansas City" is not Kansas, nor "Dray County" Dray District; "Castile and León" may not be León."""
        after = self._kinds(fit.stop)
        if "DISTINCT" in after or ("FOREIGN" in after and fit.rank is Rank.SHORTENED):
            return self._words[fit.stop].text[0].isupper()
        is_second = fit.rank >= Rank.SHORTENED and "AND" in self._before(first) and "KIND" not in after
        is_a_pair = is_second and "BY" in self._kinds(first - 3) and self._words[first - 2].text.istitle()
        return is_a_pair and not self._gazetteer.fit(self._words, first - 2)

    def _known_name(self, at: int) -> Found | None:
        fit = self._gazetteer.fit(self._words, at) or self._first_of_two(at)
        return fit and self._name(at, fit.stop, fit)

    def _first_of_two(self, at: int) -> Fit | None:
        """The "North" of "North and South Dakota"."""
        if not (self._is_compass_word(at) and "AND" in self._kinds(at + 1) and self._is_compass_word(at + 2)):
            return None
        fit = self._gazetteer.fit([self._words[at], *self._words[at + 3 :]], 0)
        return fit._replace(stop=at + 1) if fit and fit.stop > 1 and self._words[at].text.istitle() else None

    def _linked_name(self, at: int) -> Found | None:
        """A link says which place is meant, whatever its text; but "[[France|French]]" and "[[North]]" are words."""
        if at not in self._links:
            return None
        (link, stop), gazetteer = self._links[at], self._gazetteer
        target, fit = gazetteer.target(link), gazetteer.fit(self._words, at)
        if fit and fit.stop > stop and target in (None, *fit.neighbours):
            stop = fit.stop
        named = self._names_in(at, stop)
        if target and not (link.section and not named) and (named or self._has_capital(at, stop)):
            if gazetteer.is_neighbour(target):
                return self._name(at, stop, Fit(stop, (target,), False, Rank.NAME))
            if target == gazetteer.subject:
                return self._name(at, stop, Fit(stop, (), True, Rank.NAME))
        if not named:
            by_title = None if target else self._whole(link.target)
            return by_title and self._name(at, stop, by_title, link.target) if self._has_capital(at, stop) else None
        # A neighbour without an article is named by a red link; a link to a border is shown under the neighbour's name.
        whole = None if target else self._whole(link.target)
        is_red = whole and (
            whole.stop == len(words(link.target)) or not any(map(gazetteer.has_article, named.neighbours))
        )
        is_border = any("BORDER" in self._language.kinds(word) for word in link.target.lower().split())
        return self._name(
            at, stop, named._replace(subject=named.subject and not target), "" if is_red or is_border else link.target
        )

    def _names_in(self, first: int, stop: int) -> Fit | None:
        """The known name in a link's text, which may have its kind before it and anything after a comma."""
        while first < stop and not (fit := self._gazetteer.fit(self._words, first)):
            first = first + 1 if self._kinds(first) & {"KIND", "OF", "THE"} else stop
        if first >= stop or not fit:
            return None
        return fit if fit.stop >= stop or self._kinds(fit.stop) & {"COMMA", "OPEN", "KIND"} else None

    def _whole(self, title: str) -> Fit | None:
        found = words(title)
        has_article = len(found) > 1 and "THE" in self._language.kinds(found[0].text.lower())
        fit = found and (self._gazetteer.fit(found, 0) or (has_article and self._gazetteer.fit(found, 1)))
        return fit if fit and (fit.stop == len(found) or found[fit.stop].text in ",(") else None

    def _point(self, at: int) -> Found | None:
        """A compass point of up to three words. Two that make no point, as in "north–south", are a mere word."""
        word, language = self._words[at], self._language
        if (self._reads_letters or "COLON" in self._kinds(at + 1)) and (direction := language.abbreviated(word.text)):
            return self._with_point(at, at + 1, direction, {"POINT"})
        stop, letters = at, ""
        while (
            stop < at + 3 and self._is_compass_word(stop) and (stop == at or not self._gazetteer.fit(self._words, stop))
        ):
            stop, letters = stop + 1, letters + language.cardinals(self._lower[stop])[0]
        if not letters:
            return None
        if letters not in Direction.__members__:
            return stop, self._token(at, stop, {"WORD"})
        is_adjective = language.cardinals(self._lower[stop - 1])[1]
        return self._with_point(
            at, stop, Direction[letters], {"ADJECTIVE", *self._kinds(stop - 1)} if is_adjective else {"POINT"}
        )

    def _with_point(self, first: int, stop: int, direction: Direction, kinds: set[str]) -> Found:
        token = self._token(first, stop, kinds | {direction.name})
        return stop, token._replace(points=(Point(token.start, token.end, direction),))

    def _is_compass_word(self, at: int) -> bool:
        """One that is also an ordinary word, as "est" and "este" are, counts only where a point can stand."""
        if at >= len(self._words) or not self._language.cardinals(self._lower[at])[0]:
            return False
        if not self._kinds(at) - {"BORDER"} or self._words[at].joined or "THE" in self._before(at):
            return True
        after = self._kinds(at + 1) or (
            {"WORD"} if self._lower[at + 1 : at + 2] and self._words[at + 1].text.islower() else set()
        )
        if at + 1 < len(self._words) and self._words[at + 1].joined:
            return self._is_compass_word(at + 1)
        if "AT" in self._before(at):
            return not after & _NOT_AFTER_A_POINT
        follows_point = at > 0 and self._language.cardinals(self._lower[at - 1])[0]
        is_set_off = at == 0 or follows_point or self._before(at) & _AROUND_A_POINT
        return bool(is_set_off and (not after or after & _AROUND_A_POINT))

    def _phrase(self, at: int) -> Found | None:
        if self._lower[at] in self._language.phrase_openers:
            for stop in range(min(at + _LONGEST_PHRASE, len(self._words)), at + 1, -1):
                kinds = self._language.phrases.get(tuple(self._lower[at:stop]))
                if kinds and (self._language.spelling.capitalises_nouns or not self._has_capital(at + 1, stop)):
                    return stop, self._token(at, stop, kinds)
        return None

    def _word(self, at: int) -> Found:
        text = self._words[at].text
        if kinds := self._kinds(at):
            return at + 1, self._token(at, at + 1, kinds)
        if text[0].isdigit():
            return at + 1, self._token(
                at, at + 1, {"NUMBER", "YEAR"} if len(text) == 4 and text.isdigit() else {"NUMBER"}
            )
        if not text[0].isupper() and not (text[0].isalpha() and not text[0].islower()):
            return at + 1, self._token(at, at + 1, {"WORD"})
        stop, token = self._name(at, self._links[at][1] if at in self._links else at + 1)
        return stop, token if at or at in self._links else token._replace(kinds=token.kinds | {"OPENER"})

    def _kinds(self, at: int) -> frozenset[str]:
        if not 0 <= at < len(self._words):
            return frozenset()
        word = self._lower[at]
        return frozenset({PUNCTUATION[word]}) if word in PUNCTUATION else self._kinds_of(word)

    def _before(self, at: int) -> frozenset[str]:
        return self._kinds(at - 1)

    def _has_capital(self, first: int, stop: int) -> bool:
        return any(not word.text.islower() for word in self._words[first:stop] if word.text[0].isalpha())


def _words_of(link: Link, found: Sequence[Word]) -> Iterator[tuple[int, tuple[Link, int]]]:
    """The first word of a link's text, if it has any, with the link and the word after it."""
    if inside := [at for at, word in enumerate(found) if link.start <= word.start < link.end]:
        yield inside[0], (link, inside[-1] + 1)
