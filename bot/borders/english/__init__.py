"""English: all that the borders task knows of the language."""

from collections.abc import Iterator, Sequence

from bot.borders import doubts
from bot.borders.english import lexicon as lex
from bot.borders.english.findings import Finding
from bot.borders.english.passages import Passage
from bot.borders.english.questions import hypothesis, premise
from bot.borders.language import Claim, Language
from bot.domain.evidence import Span
from bot.text import Sentence
from bot.text.mentions import Gazetteer


def _claims(sentences: Sequence[Sentence], gazetteer: Gazetteer, subject: str) -> Iterator[Claim]:
    for sentence, finding in Passage(sentences, gazetteer, subject).findings():
        yield from _claims_of(finding, sentence)


def _links_near_sides(sentence: Sentence) -> list[str]:
    named = [link for link in sentence.links if not sentence.text[link.start : link.end].islower()]
    places = [link.target for link in named if lex.FEATURES.isdisjoint(link.target.lower().split())]
    return places if lex.SIDE.search(sentence.text) else []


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


ENGLISH = Language(lex.NAMING, lex.COMPASS_WORD.search, _links_near_sides, lex.is_about_location, _claims)
