"""A passage and its surroundings as the model gets them."""

from collections.abc import Sequence

from bot.borders.readers.claims import Excerpt
from bot.borders.readers.passages import Form, Passage
from bot.borders.readers.patterns import Name, Pattern
from bot.borders.readers.subject import Subject
from bot.text.page import Text

_ONLY_NAMES = Pattern("NAME|KIND|FEATURE|WHOLE|THE|OF|COMMA|AND|STOP|OPEN|CLOSE|NUMBER|UNIT*")


def needs_the_model(passage: Passage, subject: Subject) -> bool:
    """A cell that has its side by its field or position needs none if it holds only names, and nothing leads in."""
    around, words = passage.around, subject.words(passage.content)
    return not passage.side or bool(around.lead_in or around.labels) or not words.fit(_ONLY_NAMES)


def excerpt_of(passage: Passage, subject: Subject) -> Excerpt:
    text, own, names = "", list[tuple[int, int]](), list[Name]()
    for line in (*passage.around.lines, *_antecedent(passage, subject), passage.content):
        start = len(text)
        for word in subject.words(line):
            if subject.is_named_by(word, line):
                own.append((start + word.start, start + word.end))
            elif word.is_("KNOWN"):
                names.append(Name(start + word.start, start + word.end, word.names[0].items))
        text += line.text.replace("\n", ",") + "\n"
    text = text[:start] + passage.text.text.replace("\n", ",")
    found = [passage.side] if passage.side else [point for word in subject.words(line) for point in word.points]
    points = tuple(point._replace(start=start + point.start, end=start + point.end) for point in found)
    return Excerpt(text, tuple(own), tuple(names), points, subject.kind)


def _antecedent(passage: Passage, subject: Subject) -> Sequence[Text]:
    """The sentence before one that does not name the subject, which tells whom "it" means."""
    if passage.form is not Form.SENTENCE or subject.words(passage.text).where("OWN"):
        return ()
    return [text for text in passage.around.earlier[-1:] if text != subject.opening]
