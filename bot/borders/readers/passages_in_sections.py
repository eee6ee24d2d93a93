"""Cutting the blocks of a section into passages. This judges nothing, and needs no place's name."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from bot.borders import doubts
from bot.borders.readers.language import Language
from bot.borders.readers.passages import Form, Passage, Surroundings, joined
from bot.borders.readers.passages_in_tables import cells
from bot.borders.readers.tokenizer import has_a_point, is_a_side, plain_words
from bot.borders.readers.word_splitting import words
from bot.domain.compass import Direction
from bot.text.page import Block, Entry, Paragraph, Table, Template, Text

SENTENCES_BACK = 3
"""How far back in its paragraph a pronoun's noun is looked for."""
LONGEST_HEADING = 8
"""Words. A longer line without a full stop is a sentence that lacks one."""
SHORTEST_QUOTATION = 4
"""Words. Fewer between quotation marks are a name or a term."""

_FINISHED = re.compile(r"[.!?;,。…][\"”“»)❞]*$")
_QUOTATION = re.compile(r'«[^«»]*+»|»[^«»]*+«|[“„][^“”„]*+[“”]|(?<!\w)"(?=\w)[^"]*+(?<!\d)"|^[“„«"][^“”»"]*+$')
_DEBRIS = re.compile(r"^[\W\d]*$|[{}|=]")


def passages(section: Iterable[Block], headings: tuple[str, ...], language: Language) -> Iterator[Passage]:
    """Every sentence, and the rows and cells that may have a side."""
    around, block_quotes = Surroundings(headings), 0
    for kind, group in groupby(section, type):
        blocks = [*group]
        if kind is Entry:
            entries = [block for block in blocks if isinstance(block, Entry)]
            yield from _rows(entries, around, language)
            if entries[-1].term:
                around = Surroundings((*headings, entries[-1].text.text))
        for block in blocks:
            if isinstance(block, Table):
                yield from cells(block, around, language)
            elif isinstance(block, Template) and language.is_box(block.name):
                yield from _fields(block, around, language)
            elif isinstance(block, Paragraph) and block.sentences:
                before = block_quotes
                block_quotes += sum(each.text.count("❝") - each.text.count("❞") for each in block.sentences)
                opens_one = block.sentences[0].text.startswith("❝")
                yield from _sentences(block, around._replace(is_quoted=before > 0 or opens_one), language)
                around = _after(block, around, headings, language)._replace(is_quoted=block_quotes > 0)


def _after(paragraph: Paragraph, around: Surroundings, headings: tuple[str, ...], language: Language) -> Surroundings:
    """What a paragraph means for the blocks after it: it leads in, is a heading, is a row without a bullet, or ends."""
    *earlier, last = paragraph.sentences[-SENTENCES_BACK:]
    if last.text.endswith(":"):
        return Surroundings(around.headings, tuple(earlier), lead_in=last)
    if earlier or _FINISHED.search(last.text):
        is_a_row = around.lead_in and not earlier and not last.text.endswith(".")
        return around if is_a_row else Surroundings(around.headings, (*earlier, last))
    if has_a_point(last, language) or _DEBRIS.search(last.text) or around == Surroundings():
        return around  # before the lead's first sentence, such a line is a caption or the like
    if len(last.text.split()) > LONGEST_HEADING:
        return Surroundings(around.headings, lead_in=last)
    return Surroundings((*headings, last.text))


def _sentences(paragraph: Paragraph, around: Surroundings, language: Language) -> Iterator[Passage]:
    quotations = [
        found.span()
        for found in _QUOTATION.finditer(" ".join(sentence.text for sentence in paragraph.sentences))
        if len(found[0].split()) >= SHORTEST_QUOTATION
        if language.may_give_direction(found[0]) or language.may_speak_of_borders(found[0])
    ]
    start = 0
    for number, sentence in enumerate(paragraph.sentences):
        end = start + len(sentence.text)
        nearest = quotations[max(0, bisect(quotations, (end,)) - 1) :][:1]
        is_quoted = around.is_quoted or any(first < end and start < last for first, last in nearest)
        earlier = paragraph.sentences[max(0, number - SENTENCES_BACK) : number]
        yield Passage(Form.SENTENCE, sentence, around._replace(earlier=earlier, is_quoted=is_quoted))
        start = end + 1


def _rows(entries: Sequence[Entry], around: Surroundings, language: Language) -> Iterator[Passage]:
    """A row has its side in itself, in the parent row ("North:") or, as a term, in the row that describes it."""
    parents: list[Entry] = []
    for number, entry in enumerate(entries):
        parents = [parent for parent in parents if _stands_under(entry, parent, language)]
        sides = [parent.text for parent in parents if is_a_side(parent.text, language)]
        labels = [parent.text for parent in parents if parent.text not in sides]
        if not is_a_side(entry.text, language):
            text = joined(sides[-1], entry.text) if sides else entry.text
            if not number and around.lead_in and _starts_a_round(around.lead_in, entry.text, language):
                text = joined(around.lead_in, text)
            yield Passage(Form.ROW, text, around.under(*labels))
        elif labels and not sides and parents[-1] is entries[number - 1] and _is_a_term(parents[-1], entry):
            yield Passage(Form.ROW, joined(labels[-1], entry.text), around.under(*labels[:-1]))
        parents = [*(parent for parent in parents if not _replaces(entry, parent, language)), entry]


def _stands_under(entry: Entry, parent: Entry, language: Language) -> bool:
    if entry.depth != parent.depth:
        return entry.depth > parent.depth
    return not entry.term and (parent.term or _divides(parent, language))


def _divides(entry: Entry, language: Language) -> bool:
    """A row such as "Until 1974" speaks of the rows after it, though they are not indented."""
    if entry.text.links or has_a_point(entry.text, language):
        return False
    return entry.text.text.endswith(":") or bool(plain_words(entry.text, language).where("YEAR", "FORMERLY", "FORMER"))


def _replaces(entry: Entry, parent: Entry, language: Language) -> bool:
    return entry.depth == parent.depth and not parent.term and _divides(entry, language)


def _is_a_term(parent: Entry, entry: Entry) -> bool:
    return parent.term and not entry.term and not entry.text.text.endswith(":")


def _starts_a_round(lead_in: Text, row: Text, language: Language) -> bool:
    """After "Clockwise from the north:", the first row lies in the north."""
    found = plain_words(lead_in, language)
    return bool(found.where("TURNING") and found.where("POINT")) and not has_a_point(row, language)


def _fields(box: Template, around: Surroundings, language: Language) -> Iterator[Passage]:
    """Each filled field that is named for a compass point, as a row: "Nord-est: Dray"."""

    def filled(keys: Iterable[str]) -> tuple[Text, ...]:
        return tuple(text for key in keys if key in box.fields and words((text := box.fields[key]).text))

    boxes = language.boxes
    prefix = boxes.prefixed.get(box.name, "")
    around = around.under(*filled(() if prefix else boxes.title))._replace(centres=filled(boxes.centre))
    for key in box.fields:
        is_a_cell = key.startswith(prefix)
        point = boxes.fields.get(key, key.removeprefix(prefix))
        if is_a_cell and (direction := _named(point, language)) and box.fields[key].text:
            word = key.upper() if len(key) < 3 else key.capitalize()
            passage = Passage.placed(Form.BOX, word, direction, box.fields[key], around)
            yield passage._replace(doubt=doubts.LOOSE_WORDING) if box.name in boxes.doubted else passage


def _named(key: str, language: Language) -> Direction | None:
    parts = [language.cardinals(word.text)[0] for word in words(key)]
    return language.abbreviated(key.upper()) or Direction.__members__.get("".join(parts) if all(parts) else key.upper())
