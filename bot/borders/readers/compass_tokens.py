"""Finding compass points among the words of a text. Half a compound is never taken for the whole."""

from collections.abc import Callable

from bot.borders.readers.patterns import Point
from bot.borders.readers.word_splitting import Line, NextToken, words
from bot.domain.compass import Direction

MOST_PARTS = 3
_AROUND_A_POINT = {"COMMA", "AND", "OPEN", "CLOSE", "COLON", "STOP", "DASH", "BY"}
_NOT_AFTER_A_POINT = {"KIND", "WORD", "A"}


class Points:
    def __init__(self, line: Line, begins_a_name: Callable[[int], object]) -> None:
        self._line, self._language, self._begins_a_name = line, line.language, begins_a_name
        letters = {word.text for word in line.words if self._language.abbreviated(word.text)}
        # Alone, "(SO)" is as likely the canton of Solothurn or the province of Sondrio.
        self._reads_letters = self._language.compass.lone_letters or len(letters) > 2

    def at(self, first: int) -> NextToken | None:
        """A point of up to three words or letters. Parts that make none, as in "north–south", are a mere word."""
        line, stop, letters = self._line, first, ""
        word = line.words[first].text
        if not (self._language.cardinals(word.lower())[0] or self._language.abbreviated(word)):
            return None
        while stop < first + MOST_PARTS and (part := self._part(stop, first)):
            stop, letters = stop + 1, letters + part
        if not letters or (stop == first + 1 and self._is_a_lone_letter(first)) or self._is_a_linked_name(first, stop):
            return None
        if letters not in Direction.__members__ or self._is_half_a_compound(first, stop):
            return stop, line.token(first, stop, {"WORD"})
        is_adjective = self._language.cardinals(line.lower[stop - 1])[1]
        kinds = {"ADJECTIVE", *line.kinds(stop - 1)} if is_adjective else {"POINT"}
        kinds |= {letters} if len(letters) == 1 else set()
        token = line.token(first, stop, kinds | ({"UNCLEAR"} if self._may_be_a_place(first, stop) else set()))
        return stop, token._replace(points=(Point(token.start, token.end, Direction[letters]),))

    def is_compass_word(self, at: int) -> bool:
        """One that is also an ordinary word, as "est" and "este" are, counts only where a point can stand."""
        line = self._line
        if not self._is_spelled_as_one(at):
            return False
        if not line.kinds(at) - {"BORDER"} or line[at].joined or "THE" in line.kinds(at - 1):
            return True
        if line[at + 1].joined:
            return self.is_compass_word(at + 1)
        after = line.kinds(at + 1) or ({"WORD"} if line[at + 1].text.islower() else set())
        if "AT" in line.kinds(at - 1):
            return not after & _NOT_AFTER_A_POINT
        is_set_off = at == 0 or self._is_spelled_as_one(at - 1) or line.kinds(at - 1) & _AROUND_A_POINT
        return bool(is_set_off and (not after or after & _AROUND_A_POINT))

    def _is_spelled_as_one(self, at: int) -> bool:
        return bool(self._language.cardinals(self._line[at].text.lower())[0])

    def _part(self, at: int, first: int) -> str:
        """The English letters for a word of the point that begins at `first`. A letter must be tied to the rest."""
        line, language = self._line, self._language
        if at > first and self._begins_a_name(at):
            return ""
        is_tied = at == first or line[at].joined or line.is_dotted(at - 1)
        if direction := language.abbreviated(line[at].text):
            return direction.name if is_tied else ""
        follows_a_letter = at > first and language.abbreviated(line[at - 1].text)
        return language.cardinals(line[at].text.lower())[0] * (
            self.is_compass_word(at) and (is_tied or not follows_a_letter)
        )

    def _is_a_lone_letter(self, at: int) -> bool:
        line = self._line
        follows_a_preposition = "AT" in line.kinds(at - 1) and len(line[at].text) > 1
        is_heeded = self._reads_letters or follows_a_preposition or "COLON" in line.kinds(at + 1)
        return bool(self._language.abbreviated(line[at].text)) and not is_heeded

    def _is_a_linked_name(self, first: int, stop: int) -> bool:
        """ "[[Nord (département)|Nord]]" is a place, and "[[Norte]]" a direction."""
        if first not in self._line.links or not self._line.has_capital(first, self._line.links[first][1]):
            return False
        link, end = self._line.links[first]
        return end > stop or not all(self._language.cardinals(word.text.lower())[0] for word in words(link.target))

    def _is_half_a_compound(self, first: int, stop: int) -> bool:
        """An unknown word in lower case is tied to it, which may be an abbreviated or misspelt half."""
        line = self._line

        def is_unknown(at: int) -> bool:
            return (
                line[at].text[:1].isalpha() and not line.kinds(at) and (line[at].text.islower() or line.is_dotted(at))
            )

        is_after_one = (line[first].joined or line.is_dotted(first - 1)) and is_unknown(first - 1)
        return is_after_one or (line[stop].joined and is_unknown(stop))

    def _may_be_a_place(self, first: int, stop: int) -> bool:
        """The "Nord" of "Dray (Nord)" may be the department, unless other compass words have capitals too."""
        line = self._line
        is_its_name = stop == first + 1 and line[first].text in self._language.compass.also_places
        if not is_its_name or not line.kinds(first - 1) & {"OPEN", "THE", "OF", "COMMA"}:
            return False
        others = (at for at, word in enumerate(line.words) if word.text.istitle() and word.text != line[first].text)
        return not any(map(self.is_compass_word, others))
