"""Whose borders does a passage give, and when? Only "the subject's, today" is sure.

This is asked here for every form of passage, and whatever is not understood is a doubt. What the verb of a sentence
says of its own pairs is left to the reader of prose.
"""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from bot.borders import doubts
from bot.borders.readers.dates import NOT_TODAY, clauses, is_dated, is_not_today, is_of_another_time
from bot.borders.readers.passages import Form, Passage
from bot.borders.readers.patterns import Pattern, Token, Tokens
from bot.borders.readers.subject import Owner, Subject
from bot.domain.proposals import Reason
from bot.text.page import Text

ANOTHER_KIND = Pattern("AND THE? WHOLE* (WORD{1,2} / FEATURE OF? THE? NAME+ / NAME+ FEATURE) (?= COLON / $)")
"""The end of "Neighbouring towns and moors", which only adds to the neighbours."""
ITS_INSIDE = Pattern("IN THE|ITS? WORD|WHOLE|KIND|OWN|POSSESSIVE{0,3} BORDER")
"""What lies "within its boundaries" is no neighbour."""
BORDERED_ONCE = Pattern("PAST / (?! NEIGHBOUR|PASSIVE) BORDERED (?! BY)")
OF_A_NEIGHBOUR = Pattern("BORDER_WORD&THEIRS")
OF_ANOTHER = Pattern("BORDER_WORD&UNSURE")
OF_A_PARENT = Pattern("BORDER|NEIGHBOUR KIND? OF? THE? FOREIGN (?! KIND|AND)")
ANOTHER_PLACE = Pattern("(?! OWN) NAME|PART|FOREIGN")
ITS_OWN_NAME = Pattern("THE|WHOLE|OF* ((?! FOREIGN) KIND OF? THE?)? OWN ((?! FOREIGN) KIND)? (COMMA ANY*)?")


class Sense(Enum):
    """What one text of the surroundings says."""

    NEIGHBOURS = auto()
    """What follows are the subject's neighbours."""
    LOCATION = auto()
    """A heading under which "it" is the subject."""
    PLAIN = auto()
    """Nothing that matters."""
    UNKNOWN = auto()
    ELSE = auto()
    """What follows is past, denied or a neighbour's."""


class Judgement(NamedTuple):
    is_excluded: bool
    """Whether it surely gives no border of the subject today."""
    doubt: Reason | None
    topic: Owner
    """Whom a pronoun means, or a sentence without a subject."""
    is_announced: bool
    """Whether the surroundings say that neighbours follow."""
    is_about_location: bool


def judge(passage: Passage, subject: Subject) -> Judgement:
    around = passage.around
    headings = {Text(heading): _heading(Text(heading), subject) for heading in around.headings}
    above = {text: _lead_in(text, subject) for text in _lead_ins(passage, subject)}
    above |= {text: _label(text, subject) for text in around.labels}
    notes = {text: _note(text, subject) for text in around.notes}

    nearest = [*headings.values()][-1:]
    is_about_location = not _unknown(headings) and all(each in (Sense.LOCATION, Sense.NEIGHBOURS) for each in nearest)
    topic = subject.topic(reversed(around.earlier)) if is_about_location else Owner.UNSURE
    owner = _owner(passage, subject, [*above], topic)
    unknown = [text for text in _unknown(above | headings) if not _is_excused(text, passage, headings, subject)]
    reasons = {
        doubts.QUOTED: around.is_quoted,
        doubts.DATED: is_of_another_time(passage, subject),
        doubts.UNKNOWN_SURROUNDINGS._replace(detail=unknown[0].text[:80] if unknown else ""): unknown,
        doubts.ABOUT_A_PART: owner is Owner.UNSURE,
        doubts.UNKNOWN_REMARK: _unknown(notes),
    }
    return Judgement(
        is_excluded=owner is Owner.NEIGHBOUR or Sense.ELSE in (*headings.values(), *above.values(), *notes.values()),
        doubt=doubts.first(reasons) or passage.doubt,
        topic=topic,
        is_announced=Sense.NEIGHBOURS in (*nearest, *above.values()),
        is_about_location=is_about_location,
    )


def _owner(passage: Passage, subject: Subject, above: list[Text], topic: Owner) -> Owner:
    """Whose a row, cell or field is. In a sentence each verb has its own owner."""
    around = passage.around
    if around.centres:
        centres = (each._replace(text=each.text.title()) if each.text.isupper() else each for each in around.centres)
        is_its_own = all(subject.words(centre).fit(ITS_OWN_NAME) for centre in centres)
        return Owner.SUBJECT if is_its_own else Owner.UNSURE
    stands_alone = passage.form is Form.BOX and not around.earlier  # as under "External links"
    if passage.form is Form.SENTENCE or stands_alone or any(subject.words(text).where("OWN") for text in above):
        return Owner.SUBJECT
    return topic


def _is_excused(text: Text, passage: Passage, headings: dict[Text, Sense], subject: Subject) -> bool:
    """A box with a centre says itself whose neighbours it gives, so some unknown words above it do no harm.

    These are a heading, title or lead-in on neighbours that names no other place, and a topic within Geography.
    """
    if passage.form is not Form.BOX or not passage.around.centres:
        return False
    words = subject.words(text)
    if not words.where("BORDER_WORD"):
        return text in headings and next(iter(headings.values())) is Sense.LOCATION and not words.where("OWN")
    return not words.hold(ANOTHER_PLACE) and not words.where("HEDGE", "DATE")


def is_about_the_past(headings: tuple[str, ...], subject: Subject) -> bool:
    return any(_heading(Text(heading), subject) is Sense.ELSE for heading in headings)


def _heading(text: Text, subject: Subject) -> Sense:
    """One part that is about location is enough, as in "Geography and history", but no date may stand anywhere."""
    words, listed = subject.words(text), subject.language.surroundings

    def sense(part: Tokens) -> Sense:
        if part.hold(NOT_TODAY) or any(listed.is_past(_spelled(word, text)) for word in part):
            return Sense.ELSE
        if not _are_understood(part, text, subject):
            return Sense.UNKNOWN
        if part.where("BORDER_WORD"):
            return Sense.NEIGHBOURS
        if any(listed.is_location(_spelled(word, text)) for word in part):
            return Sense.LOCATION
        return Sense.PLAIN if any(listed.is_general(_spelled(word, text)) for word in part) else Sense.UNKNOWN

    if words.where("DATE") and is_not_today(words):
        return Sense.ELSE
    parts = [*map(sense, clauses(words))]
    if words.where("OPEN") and (Sense.ELSE in parts or Sense.UNKNOWN in parts):  # "Neighbours (historical)"
        return Sense.ELSE if Sense.ELSE in parts else Sense.UNKNOWN
    if parts[:1] == [Sense.UNKNOWN] and words[0].is_("NAME"):  # "Aarby and surroundings"
        return Sense.UNKNOWN
    ranked = (Sense.NEIGHBOURS, Sense.LOCATION, Sense.ELSE, Sense.UNKNOWN, Sense.PLAIN)
    return min(parts, key=ranked.index, default=Sense.PLAIN)


def _lead_ins(passage: Passage, subject: Subject) -> Iterator[Text]:
    """A finished sentence before a list, table or box leads in too if it speaks of borders without giving any."""
    around = passage.around
    if around.lead_in:
        yield around.lead_in
    elif passage.form is not Form.SENTENCE and around.earlier:
        words = subject.words(around.earlier[-1])
        speaks_of_them = words.where("BORDER_WORD") and (words.where("TURNING") or not words.where("KNOWN", "COMPASS"))
        if speaks_of_them and (is_not_today(words) or not around.centres):
            yield around.earlier[-1]


def _lead_in(text: Text, subject: Subject) -> Sense:
    """Of a long sentence, only what comes from the last clause with a word for a border on must be understood."""
    words, phrases = subject.words(text), subject.tokens(text)
    parts = clauses(words)
    start = max((number for number, part in enumerate(parts) if part.where("BORDER_WORD")), default=0)
    tail = Tokens(word for word in words if parts and word.start >= parts[start][0].start)
    if is_not_today(tail) or words.hold(ITS_INSIDE) or phrases.hold(BORDERED_ONCE) or phrases.hold(OF_A_NEIGHBOUR):
        return Sense.ELSE
    if phrases.hold(OF_ANOTHER) or words.where("HEDGE") or is_dated(words) or not _are_understood(tail, text, subject):
        return Sense.UNKNOWN
    return Sense.NEIGHBOURS if tail.where("BORDER_WORD") else Sense.PLAIN


def _label(text: Text, subject: Subject) -> Sense:
    words = subject.words(text)
    if is_not_today(words) or any(subject.language.surroundings.is_past(_spelled(word, text)) for word in words):
        return Sense.ELSE
    if not _are_understood(words, text, subject):
        return Sense.UNKNOWN
    return Sense.NEIGHBOURS if words.where("BORDER_WORD") else Sense.PLAIN


def _note(text: Text, subject: Subject) -> Sense:
    """Another cell of the row may hold figures, and places where a link or a word for their kind shows that."""
    words = subject.words(text)
    if is_not_today(words):
        return Sense.ELSE
    names_places = words.where("KIND", "FEATURE", "LINKED", "KNOWN") and not words.where("BORDER_WORD")
    remarks = (word for clause in clauses(words) if not clause.where("ACROSS") for word in clause)
    rest = Tokens(word for word in remarks if not (names_places and word.is_("NAME", "FEATURE")))
    is_zero = any(_spelled(word, text) == "0" for word in words)
    return Sense.PLAIN if _are_understood(rest, text, subject) and not is_zero else Sense.UNKNOWN


def _are_understood(words: Tokens, text: Text, subject: Subject) -> bool:
    if words.where("BORDER_WORD") and words.hold(ANOTHER_KIND):
        words = Tokens(words[: words.where("AND")[-1]])
    if words.hold(OF_A_PARENT):
        return False
    return all(word.is_("HARMLESS") or subject.language.surroundings.is_listed(_spelled(word, text)) for word in words)


def _spelled(word: Token, text: Text) -> str:
    return text.text[word.start : word.end].lower()


def _unknown(judged: dict[Text, Sense]) -> list[Text]:
    return [text for text, sense in judged.items() if sense is Sense.UNKNOWN]
