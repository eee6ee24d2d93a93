"""Finding the names in a sentence, and which of some known places they stand for."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.domain.places import Item
from bot.text.names import Key, Naming, Word, words
from bot.text.sentences import Link, Sentence

_LONGEST_NAME = 12  # words


class Mention(NamedTuple):
    """A name, as a range of words."""

    first: int
    stop: int
    items: tuple[str, ...] = ()
    """The known places that it fits equally well."""
    link: str = ""
    """The target of its link, where that is not known to lead to one of those places."""


class Gazetteer:
    """The names of a few places. Labels and titles outrank aliases, and those outrank shortened names."""

    def __init__(self, places: Sequence[Item], naming: Naming, linked: Mapping[str, str]) -> None:
        self._naming = naming
        self._ids = {place.id for place in places}
        site = f"{naming.language}wiki"
        self._linked = {**linked, **{place.sitelinks[site]: place.id for place in places if site in place.sitelinks}}
        ranked: dict[Key, dict[str, int]] = {}
        for place in places:
            for rank, key in naming.keys(place.names(naming.language), place.other_names(naming.language)):
                ranks = ranked.setdefault(key, {})
                ranks[place.id] = min(rank, ranks.get(place.id, rank))
        self._known: dict[Key, tuple[str, ...]] = {}
        for key, ranks in ranked.items():
            best = min(ranks.values())
            fitting = tuple(id_ for id_, rank in ranks.items() if rank == best)
            if best < 2 or len(fitting) == 1:
                self._known[key] = fitting
        self._cores = [(naming.core(key), items) for key, items in self._known.items()]
        self._openings = {key[:length] for key in self._known for length in range(1, len(key) + 1)}

    def may_name_another(self, sentence: Sentence, subject: str) -> bool:
        """A quick test that most sentences fail, before the work of reading one."""
        present = self._naming.pieces_of(sentence.text)
        targets = (self._linked.get(link.target) for link in sentence.links)
        return any(target in self._ids and target != subject for target in targets) or any(
            items != (subject,) and present.issuperset(core) for core, items in self._cores
        )

    def mentions(self, sentence: Sentence, found: Sequence[Word]) -> list[Mention]:
        """Every name among the words of a sentence, known or not. The longest name wins."""
        links = {link.start: link for link in sentence.links}
        mentions, at = [], 0
        while at < len(found):
            link = links.get(found[at].start)
            mention = (link and self._linked_name(found, at, link)) or self._name(found, at)
            mentions += [mention] if mention else []
            at = mention.stop if mention else at + 1
        return self._with_shared_words(found, mentions)

    def _linked_name(self, found: Sequence[Word], first: int, link: Link) -> Mention | None:
        stop = next((at + 1 for at in range(first, len(found)) if found[at].end == link.end), 0)
        name = found[first:stop]
        if all(word.text == word.text.lower() for word in name):
            return None
        if (item := self._linked.get(link.target)) is not None and item in self._ids:
            return Mention(first, stop, (item,))
        if not name[0].text[0].isupper() or (unlinked := self._name(found, first)) is None:
            return None
        items = unlinked.items if unlinked.stop >= stop else ()
        by_title = self._fit(self._naming.key(words(link.target)))
        if (not item and set(by_title) & set(items)) or self._naming.is_about_a_border(link.target):
            return Mention(first, max(stop, unlinked.stop) if items else stop, items)
        if not item and by_title and not items:
            return Mention(first, stop, by_title, link.target)
        return Mention(first, unlinked.stop if items else stop, items, link.target)

    def _name(self, found: Sequence[Word], first: int) -> Mention | None:
        text = found[first].text
        if text == text.lower():
            return None
        stop = known = self._longest_known(found, first)
        if known == first and not text[0].isupper():  # "al-Anbar" is a name if it is known
            return None
        if known <= first + 1 and self._naming.is_ordinary(text, first == 0 and known == first):
            return None
        stop = max(stop, first + 1)
        while following := self._continues(found, first, stop, stop == known):
            stop = following
        if all(self._naming.is_bearing(word.text) for word in found[first:stop]):
            return None
        return Mention(first, stop, self._fit(self._naming.key(found[first:stop])))

    def _longest_known(self, found: Sequence[Word], first: int) -> int:
        longest: int = first
        key: Key = ()
        for at in range(first, min(first + _LONGEST_NAME, len(found))):
            pieces = self._naming.key(found[at : at + 1])
            if (key := key + pieces) not in self._openings:
                break
            if pieces and key in self._known and (not found[at].text.islower() or pieces[-1] in self._naming.generic):
                longest = at + 1
        return longest

    def _continues(self, found: Sequence[Word], first: int, stop: int, known: bool) -> int:
        """Where a name goes on to: over another capitalised word, or over the "of" in "Gulf of Finland"."""
        at, last = stop, found[stop - 1].text.lower()
        if not (known or last in self._naming.generic or self._naming.is_bearing(last)):
            while at < min(stop + 2, len(found)) and found[at].text in self._naming.particles:
                at += 1
            if at > stop and found[stop].text in self._naming.spellings:  # an article alone joins nothing
                return 0
        if at == len(found) or not found[at].text[0].isupper() or self._naming.is_ordinary(found[at].text, False):
            return 0
        return max(at + 1, self._longest_known(found, at) if at - first < _LONGEST_NAME else 0)

    def _fit(self, key: Key) -> tuple[str, ...]:
        if key in self._known:
            return self._known[key]
        if key and key[-1] not in self._naming.distinguishing and (core := self._naming.core(key)) in self._known:
            return self._known[core]
        return ()

    def _with_shared_words(self, found: Sequence[Word], mentions: list[Mention]) -> list[Mention]:
        """Add the first of two names that share their ending, as in "North and South Dakota"."""
        by_first = {mention.first: mention for mention in mentions}
        inside = {at for mention in mentions for at in range(mention.first + 1, mention.stop)}
        for mention in mentions:
            ending, at = self._naming.key(found[mention.first + 1 : mention.stop]), mention.first - 2
            while ending and at >= 0 and found[at + 1].text in self._naming.conjunctions and at not in inside:
                items = self._known.get(self._naming.key(found[at : at + 1]) + ending)
                is_new = items != mention.items and not by_first.get(at, Mention(0, 0)).items
                if items and is_new and found[at].text[0].isupper():
                    by_first[at] = Mention(at, at + 1, items)
                at -= 2
        return sorted(by_first.values())
