"""Finding the names of known places among the words of a text. A resolved link decides; else the name must be whole."""

from bot.borders.readers.names import Fit, Gazetteer, Rank
from bot.borders.readers.patterns import Name
from bot.borders.readers.word_splitting import Line, NextToken, words
from bot.text.page import Link

_BEFORE_A_NAME = {"OF", "THE", "WHOLE"}


class Mentions:
    def __init__(self, line: Line, gazetteer: Gazetteer) -> None:
        self._line, self._gazetteer, self._language = line, gazetteer, line.language

    def at(self, first: int) -> NextToken | None:
        """A name of the subject or of a neighbour."""
        if first in self._line.links:
            return self._linked(first, *self._line.links[first])
        fit = self.fit(first) or self._first_of_two(first)
        return fit and self.name(first, fit.stop, fit)

    def fit(self, first: int) -> Fit | None:
        return self._gazetteer.fit(self._line.words, first) if first < len(self._line.words) else None

    def name(
        self, first: int, stop: int, fit: Fit | None = None, link: str = "", *, is_resolved: bool = False
    ) -> NextToken:
        kinds = {"NAME", *["KNOWN"] * bool(fit and fit.neighbours), *["OWN"] * bool(fit and fit.subject)}
        token = self._line.token(first, stop, kinds)
        is_loose = bool(fit and fit.neighbours and not is_resolved and self._may_be_another(first, fit))
        return stop, token._replace(
            names=(Name(token.start, token.end, fit.neighbours if fit else (), link, is_loose),)
        )

    def _first_of_two(self, at: int) -> Fit | None:
        """The "North" of "North and South Dakota"."""
        line = self._line
        if not ("AND" in line.kinds(at + 1) and line[at].text.istitle()):
            return None
        if not all(self._language.cardinals(line[each].text.lower())[0] for each in (at, at + 2)):
            return None
        fit = self._gazetteer.fit([line[at], *line.words[at + 3 :]], 0)
        return fit._replace(stop=at + 1) if fit and fit.stop > 1 else None

    def _linked(self, first: int, link: Link, stop: int) -> NextToken | None:
        """A link says which place is meant, whatever its text; but one in lower case may be ordinary words."""
        gazetteer = self._gazetteer
        target, fit = gazetteer.target(link), self.fit(first)
        if fit and fit.stop > stop and target in (None, *fit.neighbours):
            stop = fit.stop
        shown = self._shown_in(first, stop)
        if not shown and not self._line.has_capital(first, stop):
            return None
        if target in gazetteer.places and (shown or not link.section):
            is_subject = target == gazetteer.subject
            return self.name(first, stop, Fit(stop, () if is_subject else (target,), is_subject), is_resolved=True)
        titled = None if target else self._named_by(link.target)
        if not shown:
            return titled and self.name(first, stop, titled._replace(stop=stop), link.target)
        is_trusted = self._is_a_red_link(link, titled, shown) or self._leads_to_a_border(link)
        shown = shown._replace(subject=shown.subject and not target)
        return self.name(first, stop, shown, "" if is_trusted else link.target)

    def _is_a_red_link(self, link: Link, titled: Fit | None, shown: Fit) -> bool:
        """Its target is the neighbour's very name, or names a neighbour that has no article."""
        has_article = any(map(self._gazetteer.has_article, shown.neighbours))
        return bool(titled and (titled.stop == len(words(link.target)) or not has_article))

    def _leads_to_a_border(self, link: Link) -> bool:
        """A link to "Dray–Kelmar border" is often shown as "Dray"."""
        return any("BORDER" in self._language.kinds(word) for word in link.target.lower().split())

    def _shown_in(self, first: int, stop: int) -> Fit | None:
        """The known name that is a link's text, but for a kind before or after it and anything after a comma."""
        line, fit = self._line, None
        while first < stop and not (fit := self.fit(first)):
            first = first + 1 if line.kinds(first) & {"KIND", "OF", "THE"} else stop
        return fit if fit and (fit.stop >= stop or line.kinds(fit.stop) & {"COMMA", "OPEN", "KIND"}) else None

    def _named_by(self, title: str) -> Fit | None:
        found = words(title)
        has_article = len(found) > 1 and "THE" in self._language.kinds(found[0].text.lower())
        fit = found and (self._gazetteer.fit(found, 0) or (has_article and self._gazetteer.fit(found, 1)))
        return fit if fit and (fit.stop == len(found) or found[fit.stop].text in ",(") else None

    def _may_be_another(self, first: int, fit: Fit) -> bool:
        return self._goes_on(fit) or self._is_of_another_kind(first, fit) or self._is_half_of_a_name(first, fit)

    def _goes_on(self, fit: Fit) -> bool:
        """ "Kansas City" is not Kansas, nor "Dray am See" Dray."""
        line = self._line
        if "DISTINCT" in line.kinds(fit.stop):
            return line[fit.stop].text[0].isupper()
        for linker in self._language.linkers:
            rest = fit.stop + len(linker)
            if tuple(line.lower[fit.stop : rest]) == linker and self._is_more_of_a_name(rest):
                return True
        return False

    def _is_more_of_a_name(self, at: int) -> bool:
        line = self._line
        word = line[at].text
        is_another_word = line.kinds(at) - {"FEATURE"} or self._language.cardinals(word.lower())[0] or word.isupper()
        return word[:1].isupper() and at not in line.links and not is_another_word and "KIND" not in line.kinds(at + 1)

    def _is_of_another_kind(self, first: int, fit: Fit) -> bool:
        """ "Dray County" is not Dray District. Where the item tells no kind, a town's neighbour is taken for a town."""
        at = self._kind_beside(first, fit)
        if at is None or not (said := self._language.kind_of_place(self._line.lower[at])):
            return False
        is_a_larger_unit = "LARGER" in self._line.kinds(at)
        told = [self._gazetteer.kinds_of(item) for item in fit.neighbours]
        return not any(said in each.anywhere or not (each.in_its_name or is_a_larger_unit) for each in told)

    def _kind_beside(self, first: int, fit: Fit) -> int | None:
        """The word for a kind of place after the name, or else before it. None if the name holds one itself."""
        line, after, before = self._line, fit.stop, first - 1
        if any("KIND" in line.kinds(at) for at in range(first, fit.stop)):
            return None
        while "WHOLE" in line.kinds(after):
            after += 1
        while line.kinds(before) & _BEFORE_A_NAME:
            before -= 1
        ends_another_name = line[before].text.istitle() and line[before - 1].text.istitle() and before < first - 1
        spots = (after,) if ends_another_name else (after, before)  # "Sill Oblast of Dray"
        return next((at for at in spots if "KIND" in line.kinds(at)), None)

    def _is_half_of_a_name(self, first: int, fit: Fit) -> bool:
        """ "By Castile and León" may not mean the Province of León."""
        line = self._line
        is_second = fit.rank >= Rank.SHORTENED and "AND" in line.kinds(first - 1) and "KIND" not in line.kinds(fit.stop)
        return (
            is_second and "BY" in line.kinds(first - 3) and line[first - 2].text.istitle() and not self.fit(first - 2)
        )
