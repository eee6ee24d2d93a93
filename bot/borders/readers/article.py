"""Handing each block of an article to its reader."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import groupby, islice

from msgspec import Struct
from msgspec.structs import replace

from bot.borders.readers import boxes, layout, rows
from bot.borders.readers.claims import Claim, Excerpt, Passage, Wording
from bot.borders.readers.excerpts import excerpt_of
from bot.borders.readers.language import language_of
from bot.borders.readers.names import Gazetteer
from bot.borders.readers.passages import Passage as Laid
from bot.borders.readers.prose import read_sentence
from bot.borders.readers.subject import Owner, Subject
from bot.domain.evidence import Quote, Stance, stance_towards
from bot.domain.places import Article, Item, site_language
from bot.text import quotes
from bot.text.page import Block, Entry, Paragraph, Table, Template, Text, blocks, lead_sentences

MOST_PASSAGES = 300
"""Of the sentences, rows and cells with a compass word. An article that has more is read no further."""
SENTENCES_BACK = 3
"""How far back in its paragraph a pronoun's noun is looked for."""
_VAGUE = (Wording.LIES, Wording.SEEN_FROM)


class Found(Struct):
    claims: list[Claim] = []
    links: list[str] = []
    """Targets of links that are given as borders, or may be a neighbour that is still open: worth resolving."""
    templates: list[str] = []
    """The unknown templates in texts that give directions. They are worth expanding."""
    sections: list[str] = []
    """The headings of the sections that were searched; "" for the lead."""
    misses: dict[str, str] = {}
    """For a neighbour, the first text that has its name and a compass word, but gives it no direction."""
    strangers: dict[str, str] = {}
    """The items that the article clearly gives as neighbours, though no statement does, with their names."""


def read(article: Article, subject: Item, neighbours: Sequence[Item], linked: Mapping[str, str]) -> Found:
    """All that an article says of these neighbours, in its order. `linked` gives the item of each link target."""
    reading, found = _Reading(article, subject, neighbours, linked), Found()
    unresolved: list[tuple[str, bool]] = []
    for headings, passage in islice(reading.passages(found.sections), MOST_PASSAGES):
        text = passage.text
        found.claims += passage.claims(headings[-1] if headings else "")
        found.misses = {item: text.text for name in passage.named for item in name.items} | found.misses
        found.templates += text.templates if passage.placings else ()
        for link, placing in passage.links():
            item = reading.gazetteer.target(link)
            unresolved += [] if item else [(link.target, placing.is_a_border)]
            if item and item not in reading.gazetteer.places and placing.is_a_border:
                found.strangers[item] = text.text[link.start : link.end]
    known = {passage.text.text: excerpt for passage, excerpt in reading.excerpts()} if found.claims else {}
    found.claims = [
        claim if claim.wording is Wording.BOX else replace(claim, excerpt=known.get(claim.sentence))
        for claim in found.claims
    ]
    found.claims = [claim for claim in found.claims if not _is_outranked(claim, found.claims)]
    sure = {claim.neighbour for claim in found.claims if claim.directions and not claim.link}
    found.misses = {item: text for item, text in found.misses.items() if item not in sure}
    is_open = any(neighbour.id not in sure for neighbour in neighbours)
    found.links = sorted({target for target, is_a_border in unresolved if is_a_border or is_open})
    return found


def excerpts(
    article: Article, subject: Item, neighbours: Sequence[Item], linked: Mapping[str, str]
) -> Iterator[Excerpt]:
    """Every passage with a neighbour and a compass word, whatever the rules think of it. The model trains on these."""
    return (excerpt for _, excerpt in _Reading(article, subject, neighbours, linked).excerpts())


def still_stands(quote: Quote, article: Article) -> bool:
    """Whether the article still has a quoted sentence, list row, table cell or field of a box."""
    laid_out = (passage.text.text for _, passage in _Reading(article, Item(""), [], {}).passages([]))
    return quotes.still_stands(quote.sentence, article) or _letters(quote.sentence) in map(_letters, laid_out)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def _is_outranked(claim: Claim, claims: Sequence[Claim]) -> bool:
    """ "It lies 5 km east of Dray" is about town centres. Where the border itself is described, that counts."""
    described = (other for other in claims if other.neighbour == claim.neighbour and other.wording not in _VAGUE)
    return claim.wording in _VAGUE and any(
        other.directions
        and not other.doubt
        and stance_towards(other.directions, claim.directions) is not Stance.CONTRADICTS
        for other in described
    )


class _Reading:
    def __init__(self, article: Article, subject: Item, neighbours: Sequence[Item], linked: Mapping[str, str]) -> None:
        self._article, self._item = article, subject
        self._language = language_of(site_language(article.site))
        self.gazetteer = Gazetteer(subject, neighbours, self._language, linked)

    def passages(self, searched: list[str]) -> Iterator[tuple[tuple[str, ...], Passage]]:
        """Each with its headings. The sections that are searched are noted in the list."""
        page = blocks(self._article, self._is_promising)
        for headings, section in groupby(page, lambda block: block.headings):
            if not self._language.is_about_the_past(headings):
                searched.append(headings[-1] if headings else "")
                yield from ((headings, passage) for passage in self._section(headings, [*section]))

    def excerpts(self) -> Iterator[tuple[Laid, Excerpt]]:
        for headings, section in groupby(blocks(self._article, self._is_promising), lambda block: block.headings):
            for passage in layout.passages(section, headings, self._language):
                if passage.side or self._is_promising(passage.text.text, bool(passage.text.links)):
                    words = self._subject.words(passage.content)
                    if words.neighbours and (passage.side or any(word.points for word in words)):
                        yield passage, excerpt_of(passage, self._subject)

    def _is_promising(self, text: str, may_hide_names: bool = True) -> bool:
        """Most text has no compass word, and most of the rest has neither a neighbour nor a word for a border."""
        language = self._language
        return (language.may_give_direction(text) or "{|" in text) and (
            self.gazetteer.may_name_a_neighbour(text) or (may_hide_names and language.may_speak_of_borders(text))
        )

    @cached_property
    def _opening(self) -> Text:
        return next(lead_sentences(self._article), Text(""))

    @cached_property
    def _subject(self) -> Subject:
        return Subject(self.gazetteer, self._item.names(self._language.code), self._opening)

    def _section(self, headings: tuple[str, ...], section: list[Block]) -> Iterator[Passage]:
        lead_in = Text("")
        for _, group in groupby(section, type):
            same = [*group]
            if entries := [block for block in same if isinstance(block, Entry)]:
                yield from self._list(entries, headings, entries[0].text if entries[0].term else lead_in)
            for block in same:
                if isinstance(block, Paragraph):
                    yield from self._paragraph(block)
                    lead_in = block.sentences[-1] if block.sentences else lead_in
                elif isinstance(block, Template) and self._language.is_box(block.name):
                    yield from boxes.read_box(block, self._subject)
                elif isinstance(block, Table):
                    yield from self._table(block, block.caption if block.caption.text else lead_in)

    def _list(self, entries: list[Entry], headings: tuple[str, ...], lead_in: Text) -> Iterator[Passage]:
        if any(self._language.may_give_direction(text.text) for text in (lead_in, *(entry.text for entry in entries))):
            announced = rows.announces_neighbours(self._subject, lead_in, headings)
            if announced or (announced is None and self._language.is_about_location(headings)):
                yield from rows.read_list(entries, self._subject, lead_in, bool(announced))

    def _table(self, table: Table, lead_in: Text) -> Iterator[Passage]:
        if len(table.rows) <= rows.LONGEST_TABLE:
            announced = rows.announces_neighbours(self._subject, lead_in, table.headings)
            if announced or (announced is None and self._language.is_about_location(table.headings)):
                yield from rows.read_table(table, self._subject, bool(announced))

    def _paragraph(self, paragraph: Paragraph) -> Iterator[Passage]:
        for number, sentence in enumerate(paragraph.sentences if self._language.hypotheses.wordings else ()):
            if self._is_promising(sentence.text, bool(sentence.links or sentence.templates)):
                earlier = paragraph.sentences[max(0, number - SENTENCES_BACK) : number]
                topic = cache(lambda earlier=earlier: self._topic(earlier, paragraph.headings))
                yield from read_sentence(sentence, self._subject, topic)

    def _topic(self, earlier: Sequence[Text], headings: tuple[str, ...]) -> Owner:
        """Under a heading such as "Parks", "it" may as well be a park."""
        owner = self._subject.topic(text for text in reversed(earlier) if text != self._opening)
        return owner if owner is Owner.NEIGHBOUR or self._language.is_about_location(headings) else Owner.UNSURE
