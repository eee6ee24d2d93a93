"""Reading an article: each passage is judged by its surroundings, and handed to the reader of its form."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from bot.borders import doubts
from bot.borders.readers import passages_in_sections
from bot.borders.readers.claims import Claim, Excerpt, Placing
from bot.borders.readers.excerpts import excerpt_of, needs_the_model
from bot.borders.readers.language import language_of
from bot.borders.readers.names import Gazetteer
from bot.borders.readers.passages import Form, Passage
from bot.borders.readers.patterns import Pattern
from bot.borders.readers.prose import read_sentence
from bot.borders.readers.rows_and_boxes import read_row
from bot.borders.readers.subject import Subject
from bot.borders.readers.surroundings import Judgement, is_about_the_past, judge
from bot.borders.readers.without_direction import doubt_of_nearness, is_only_near, named_like_features, read_sideless
from bot.domain.evidence import Quote, Span, Stance, stance_towards
from bot.domain.places import Article, Item, site_language
from bot.text import quote_lookup
from bot.text.page import Link, Text, blocks, lead_sentences

MOST_PASSAGES = 300
"""Of the sentences, rows and cells with a compass word. An article that has more is read no further."""
FEWEST_UNANNOUNCED = 3
"""Rows that nothing announces are neighbours if this many begin with their sides, as in no list of villages."""
SIDE_FIRST = Pattern("^ SIDE")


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
    limit: str = ""
    """The limit that kept a part of the article from being read."""


def read(
    article: Article, subject: Item, neighbours: Sequence[Item], linked: Mapping[str, str], sideless: bool = False
) -> Found:
    """All that an article says of these neighbours, in its order. `linked` gives the item of each link target.

    With `sideless`, that includes what it calls a neighbour without giving a side, and strangers of whom a
    reader is not quite sure.
    """
    reading, found = Reading(article, subject, neighbours, linked, sideless), Found()
    unresolved: list[tuple[str, bool]] = []
    for passage, placings in reading.placings(found):
        text = passage.text
        found.claims += _claims(passage, placings, reading.subject)
        for name in reading.subject.neighbours_in(passage.content):
            found.misses = dict.fromkeys(name.items, text.text) | found.misses
        found.templates += text.templates if placings else ()
        for link, is_a_border in reading.links(passage, placings):
            item = reading.gazetteer.target(link)
            unresolved += [] if item else [(link.target, is_a_border)]
            if item and item not in reading.gazetteer.places and is_a_border:
                found.strangers[item] = text.text[link.start : link.end]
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
    reading = Reading(article, subject, neighbours, linked)
    for _, section in reading.sections():
        for passage in filter(reading.has_a_point, section):
            if reading.subject.words(passage.content).neighbours:
                yield excerpt_of(passage, reading.subject)


def still_stands(quote: Quote, article: Article) -> bool:
    """Whether the article still has a quoted sentence, list row, table cell or field of a box."""
    if quote_lookup.still_stands(quote.sentence, article):
        return True
    sections = Reading(article, Item(""), [], {}).sections()
    return any(_letters(passage.text.text) == _letters(quote.sentence) for _, each in sections for passage in each)


class _Judged(NamedTuple):
    passage: Passage
    judgement: Judgement
    has_a_point: bool


class Reading:
    def __init__(
        self,
        article: Article,
        subject: Item,
        neighbours: Sequence[Item],
        linked: Mapping[str, str],
        sideless: bool = False,
    ) -> None:
        self._article, self._item, self._sideless = article, subject, sideless
        self._language = language_of(site_language(article.site))
        self.gazetteer = Gazetteer(subject, neighbours, self._language, linked)

    @cached_property
    def subject(self) -> Subject:
        opening = next(lead_sentences(self._article), Text(""))
        return Subject(self.gazetteer, self._item.names(self._language.code), opening)

    def sections(self) -> Iterator[tuple[tuple[str, ...], Iterator[Passage]]]:
        """The headings and passages of each section that may give a direction."""
        for headings, section in groupby(blocks(self._article, self._is_worth_parsing), lambda block: block.headings):
            yield headings, passages_in_sections.passages(section, headings, self._language)

    def placings(self, notes: Found) -> Iterator[tuple[Passage, list[Placing]]]:
        """Each passage that may be of the subject's neighbours, with what its reader makes of it.

        The sections that were searched, and any limit that was met, are put into `notes`.
        """
        room = MOST_PASSAGES
        for headings, section in self.sections():
            if headings and is_about_the_past(headings, self.subject):
                continue
            notes.sections.append(headings[-1] if headings else "")
            judged: list[_Judged] = []
            for passage in section:
                if passage.text.is_too_long:
                    notes.limit = "a sentence, row or table is too long"
                elif (has_a_point := self.has_a_point(passage)) or self._may_name_neighbours(passage):
                    if (room := room - 1) < 0:
                        notes.limit = f"it has over {MOST_PASSAGES} passages with a compass word"
                        break
                    judged.append(_Judged(passage, judge(passage, self.subject), has_a_point))
            yield from self._read(judged)
            if room < 0:
                return

    def links(self, passage: Passage, placings: Sequence[Placing]) -> Iterator[tuple[Link, bool]]:
        """Each link that a reader has placed, and whether the passage gives it as a neighbour."""
        subject, found = self.subject, passage.text.links
        for link, placing in ((a, b) for a in found for b in placings if a.start <= b.name.start < a.end):
            is_sure = placing.is_a_border and not doubt_of_nearness(passage, subject)
            is_given = is_sure or (self._sideless and placing.wording.may_give_a_border(placing.doubt))
            yield link, is_given and not is_only_near(passage, subject)
        if self._sideless and (passage.side or any(each.is_a_border for each in placings)):
            yield from ((link, True) for link in named_like_features(passage, subject))

    def has_a_point(self, passage: Passage) -> bool:
        text = passage.text
        if passage.form is not Form.SENTENCE:
            may_have = self._language.may_give_direction(text.text)
        else:
            may_have = self._language.has_prose and self._is_promising(text.text, bool(text.links or text.templates))
        return bool(passage.side) or (may_have and any(word.points for word in self.subject.words(text)))

    def _may_name_neighbours(self, passage: Passage) -> bool:
        """Whether a word for a border stands in it or above it, where names without a side are read."""
        text, around = passage.text, passage.around
        if not (self._sideless and self._language.has_prose):
            return False
        has_names = text.links or text.templates or self.gazetteer.may_name_a_neighbour(text.text)
        texts = (text, *around.lines, *around.earlier[-1:])
        return bool(has_names) and any(self._language.may_speak_of_borders(each.text) for each in texts)

    def _read(self, judged: Sequence[_Judged]) -> Iterator[tuple[Passage, list[Placing]]]:
        subject = self.subject
        rows = (each for each, *_ in judged if each.form in (Form.ROW, Form.TABLE) and not each.side)
        sides_come_first = sum(subject.tokens(row.text).hold(SIDE_FIRST) for row in rows) >= FEWEST_UNANNOUNCED
        for passage, judgement, has_a_point in judged:
            if not has_a_point:
                placings = []
            elif passage.form is Form.SENTENCE:
                placings = [*read_sentence(passage.text, subject, judgement)]
            elif (
                passage.form is Form.BOX or judgement.is_announced or (judgement.is_about_location and sides_come_first)
            ):
                placings = [*read_row(passage, subject)]
            else:
                continue
            if self._sideless and not passage.side:
                placed = {each.name for each in placings if each.is_a_border}
                placings += (each for each in read_sideless(passage, subject, judgement) if each.name not in placed)
            kept = () if judgement.is_excluded else placings
            doubt = judgement.doubt or (doubt_of_nearness(passage, subject) if self._sideless else None)
            yield passage, [each._replace(doubt=each.doubt or doubt) for each in kept]

    def _is_worth_parsing(self, text: str) -> bool:
        return self._is_promising(text) or (self._sideless and self._language.may_speak_of_borders(text))

    def _is_promising(self, text: str, may_hide_names: bool = True) -> bool:
        """Most text has no compass word, and most of the rest has neither a neighbour nor a word for a border."""
        language = self._language
        return (language.may_give_direction(text) or "{|" in text) and (
            self.gazetteer.may_name_a_neighbour(text) or (may_hide_names and language.may_speak_of_borders(text))
        )


def _claims(passage: Passage, placings: Sequence[Placing], subject: Subject) -> Iterator[Claim]:
    if not (placings := [placing for placing in placings if placing.name.items]):
        return
    excerpt = excerpt_of(passage, subject) if needs_the_model(passage, subject) else None
    is_near = is_only_near(passage, subject)
    for placing in placings:
        name, sides = placing.name, [Span(point.start, point.end, "direction") for point in placing.points]
        spans = tuple(sorted([Span(name.start, name.end, "place"), *sides], key=lambda span: span.start))
        doubt = doubts.first({doubts.NAMESAKES: len(name.items) > 1, doubts.SIMILAR_NAME: name.loose}) or placing.doubt
        said = placing.directions, placing.wording, passage.text.text, "".join(passage.around.headings[-1:]), spans
        yield from (Claim(item, *said, doubt, name.link, excerpt, is_near) for item in name.items)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def _is_outranked(claim: Claim, claims: Sequence[Claim]) -> bool:
    """ "It lies 5 km east of Dray" is about town centres. Where the border itself is described, that counts."""
    described = (other for other in claims if other.neighbour == claim.neighbour and not other.wording.is_vague)
    return claim.wording.is_vague and any(
        other.directions
        and not other.doubt
        and stance_towards(other.directions, claim.directions) is not Stance.CONTRADICTS
        for other in described
    )
