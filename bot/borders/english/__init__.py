"""English: all that the borders task knows of the language."""

from collections.abc import Iterator, Sequence
from functools import partial

from bot.borders import doubts
from bot.borders.english import lexicon as lex
from bot.borders.english.findings import Finding
from bot.borders.english.phrases import Kind, phrases
from bot.borders.english.questions import hypothesis, premise
from bot.borders.english.reader import Reader
from bot.borders.english.topics import About, Context, kinds_of, main_topic
from bot.borders.language import Claim, Language
from bot.domain.evidence import Span
from bot.text import Sentence
from bot.text.markup import COMPASS_BOX
from bot.text.mentions import Gazetteer


def _claims(sentences: Sequence[Sentence], gazetteer: Gazetteer, subject: str) -> Iterator[Claim]:
    row_of = partial(phrases, gazetteer=gazetteer, subject=subject)
    kinds = None
    introduced = placed = False
    for at, sentence in enumerate(sentences):
        introduced &= sentence.listed or len(sentence.text) < 120
        if not lex.COMPASS_WORD.search(sentence.text) and not sentence.text.endswith(":"):
            placed = False
            continue
        row = row_of(sentence)
        if not any(phrase.points for phrase in row) and not sentence.text.endswith(":"):
            placed = False
            continue
        if kinds is None:
            kinds = frozenset() if sentences[0].headings else kinds_of(row_of(sentences[0]))
        follows = at and not placed and sentences[at - 1].headings == sentence.headings and not sentence.listed
        elsewhere = bool(follows) and main_topic(row_of(sentences[at - 1]), Context(at == 1)).about is About.NEIGHBOUR
        listed = (introduced or _under_adjacent_heading(sentence, gazetteer, subject)) and not any(
            phrase.kind is Kind.VERB and phrase.finite for phrase in row
        )
        reader = Reader(row, Context(at == 0 and not sentence.headings, kinds, elsewhere, listed))
        introduced = reader.leaves_list_open or (introduced and listed)
        placed = bool(reader.findings)
        for finding in reader.findings:
            yield from _claims_of(finding, sentence)


def _may_name_a_side(sentence: Sentence) -> bool:
    return bool(sentence.links and lex.SIDE.search(sentence.text))


def _under_adjacent_heading(sentence: Sentence, gazetteer: Gazetteer, subject: str) -> bool:
    heading = sentence.headings[-1] if sentence.headings else ""
    if heading.startswith(COMPASS_BOX):
        centre = phrases(Sentence(heading.removeprefix(COMPASS_BOX).strip()), gazetteer, subject)
        return not centre or any(phrase.kind is Kind.SELF for phrase in centre)
    return bool(lex.ADJACENT_HEADING.search(heading))


def _claims_of(finding: Finding, sentence: Sentence) -> Iterator[Claim]:
    spelled = [(point, words) for side in finding.sides for point, words in side.points.items()]
    meant = [
        words
        for point, words in spelled
        if (point.opposite if finding.wording.inverts else point) in finding.directions
    ]
    marks = [Span(words[0].start, words[-1].end, "direction") for words in meant]
    names = [name for member in finding.members for name in member if name.items]
    question = (premise(finding), hypothesis(finding)) if names else ("", "")
    for name in names:
        place = Span(name.words[0].start, name.words[-1].end, "place")
        for item in name.items:
            yield Claim(
                item,
                finding.directions,
                finding.wording.value,
                sentence.text,
                sentence.headings[-1] if sentence.headings else "",
                tuple(sorted([place, *marks], key=lambda span: span.start)),
                *question,
                doubt=finding.doubt or (doubts.NAMESAKES if len(name.items) > 1 else None),
                link=name.link,
            )


ENGLISH = Language(lex.NAMING, lex.COMPASS_WORD.search, _may_name_a_side, lex.is_about_location, _claims)
