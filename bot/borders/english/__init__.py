"""English: all that the borders task knows of the language."""

from collections.abc import Iterator, Sequence
from functools import cache

from bot.borders import doubts
from bot.borders.english import lexicon as lex
from bot.borders.english.findings import Finding
from bot.borders.english.phrases import Kind, Row, phrases
from bot.borders.english.questions import hypothesis, premise
from bot.borders.english.reader import Reader
from bot.borders.english.topics import About, Context, kinds_of, main_topic
from bot.borders.language import Claim, Language
from bot.domain.evidence import Span
from bot.text import Sentence
from bot.text.markup import COMPASS_BOX
from bot.text.mentions import Gazetteer

_LONGEST_LIST = 50


def _claims(sentences: Sequence[Sentence], gazetteer: Gazetteer, subject: str) -> Iterator[Claim]:
    @cache
    def row(at: int) -> Row:
        return phrases(sentences[at], gazetteer, subject)

    def is_introduced(at: int) -> bool:
        """Whether this is an entry in a list that follows "It borders:" or the like."""
        for earlier in range(at - 1, max(-1, at - _LONGEST_LIST), -1):
            if not sentences[earlier].listed and sentences[earlier].text.endswith(":"):
                return Reader(row(earlier), Context(earlier == 0)).leaves_list_open
            if not sentences[earlier].listed and sentences[earlier].text.endswith("."):
                break
        return False

    placed = None
    for at, sentence in enumerate(sentences):
        if not lex.COMPASS_WORD.search(sentence.text) or not gazetteer.may_name_another(sentence, subject):
            continue
        if not any(phrase.points for phrase in row(at)) or not any(phrase.items for phrase in row(at)):
            continue
        follows = at > 0 and placed != at - 1 and sentences[at - 1].headings == sentence.headings
        is_entry = not any(phrase.kind is Kind.VERB and phrase.finite for phrase in row(at))
        context = Context(
            opening=at == 0 and not sentence.headings,
            kinds=frozenset() if sentences[0].headings else kinds_of(row(0)),
            elsewhere=follows and not is_entry and main_topic(row(at - 1), Context(at == 1)).about is About.NEIGHBOUR,
            listed=is_entry and (_under_adjacent_heading(sentence, gazetteer, subject) or is_introduced(at)),
        )
        for finding in Reader(row(at), context).findings:
            placed = at
            yield from _claims_of(finding, sentence)


def _links_near_sides(sentence: Sentence) -> list[str]:
    named = [link for link in sentence.links if not sentence.text[link.start : link.end].islower()]
    places = [link.target for link in named if lex.FEATURES.isdisjoint(link.target.lower().split())]
    return places if lex.SIDE.search(sentence.text) else []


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


ENGLISH = Language(lex.NAMING, lex.COMPASS_WORD.search, _links_near_sides, lex.is_about_location, _claims)
