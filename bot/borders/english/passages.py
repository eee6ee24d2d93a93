"""Reading a run of sentences, each in the light of those before it."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import islice

from bot.borders.english import lexicon as lex
from bot.borders.english.findings import Finding
from bot.borders.english.phrases import phrases
from bot.borders.english.reader import Reader
from bot.borders.english.rows import Kind
from bot.borders.english.topics import About, Context, Topic, kinds_of, main_topic
from bot.text import Sentence
from bot.text.markup import COMPASS_BOX
from bot.text.mentions import Gazetteer

MOST_SENTENCES = 200
"""Of those that hold both a compass word and a neighbour's name. Any more are not read."""
MOST_PHRASES = 250
"""In one sentence. The work on a sentence grows with the square of its length."""

_LONGEST_LIST = 50
_LONGEST_CHAIN = 4  # of sentences that begin with "It"


class Passage:
    def __init__(self, sentences: Sequence[Sentence], gazetteer: Gazetteer, subject: str) -> None:
        self._sentences, self._gazetteer, self._subject = sentences, gazetteer, subject
        self._row = cache(lambda at: phrases(sentences[at], gazetteer, subject))
        self._placing: set[int] = set()
        """The sentences that placed a neighbour, and so kept the subject in view."""

    def findings(self) -> Iterator[tuple[Sentence, Finding]]:
        for at in islice(filter(self._may_tell, range(len(self._sentences))), MOST_SENTENCES):
            row = self._row(at)
            if (
                len(row) <= MOST_PHRASES
                and any(phrase.points for phrase in row)
                and any(phrase.items for phrase in row)
            ):
                for finding in Reader(row, self._context(at)).findings:
                    self._placing.add(at)
                    yield self._sentences[at], finding

    def _may_tell(self, at: int) -> bool:
        sentence = self._sentences[at]
        has_side = lex.COMPASS_WORD.search(sentence.text) is not None
        return has_side and self._gazetteer.may_name_another(sentence, self._subject)

    @cached_property
    def _kinds(self) -> frozenset[str]:
        return frozenset() if self._sentences[0].headings else kinds_of(self._row(0))

    def _context(self, at: int) -> Context:
        row = self._row(at)
        context = Context(opening=self._opens(at), kinds=self._kinds)
        if not any(phrase.finite for phrase in row):
            return context._replace(listed=self._is_listed(at))
        before = self._topic_before(at)
        return context._replace(elsewhere=before.about is About.NEIGHBOUR, rival=self._has_a_rival(at, before))

    def _has_a_rival(self, at: int, before: Topic) -> bool:
        """Whether "it" may be another thing. In a lead, what borders after "Aarby is the capital" is the subject."""
        if at == 0:
            return False
        last, lies_beyond = self._row(at - 1), any(phrase.kind is Kind.BEYOND for phrase in self._row(at))
        if [phrase.kind for phrase in before.phrases if not phrase.says("the")] == [Kind.NAME]:
            defined = last.word(len(before.phrases) + 1) in ("a", "an")  # "Aland is a state."
            return defined or lies_beyond or bool(self._sentences[at].headings)
        return lies_beyond and last.word(0) == "its" and last.word(1) in lex.RELATIONS

    def _opens(self, at: int) -> bool:
        return at == 0 and not self._sentences[0].headings

    def _topic_before(self, at: int) -> Topic:
        """What the text was last about by name."""
        for earlier in range(at - 1, max(-1, at - _LONGEST_CHAIN), -1):
            if earlier in self._placing or self._sentences[earlier].headings != self._sentences[at].headings:
                break
            topic = main_topic(self._row(earlier), Context(self._opens(earlier)))
            if not (topic.phrases and topic.phrases[0].word in ("it", "its")):
                return topic
        return Topic(About.SUBJECT)

    def _is_listed(self, at: int) -> bool:
        """Whether a line without a verb is an entry in a list of the subject's neighbours."""
        headings = self._sentences[at].headings
        heading = headings[-1] if headings else ""
        if heading.startswith(COMPASS_BOX):
            centre = phrases(Sentence(heading.removeprefix(COMPASS_BOX).strip()), self._gazetteer, self._subject)
            return not centre or centre[0].kind is Kind.SELF
        for earlier in range(at - 1, max(-1, at - _LONGEST_LIST), -1):
            line = self._sentences[earlier]
            if line.headings != headings or (line.text.endswith(".") and not line.listed):
                break
            if (announces := self._announces(earlier)) is not None:
                return announces
        return bool(lex.ADJACENT_HEADING.search(heading))

    def _announces(self, at: int) -> bool | None:
        """Whether a line introduces the subject's neighbours or some other list. None if it says neither."""
        row, text = self._row(at), self._sentences[at].text
        if any(phrase.finite for phrase in row):
            context = Context(self._opens(at), self._kinds)
            return Reader(row, context).leaves_list_open if text.endswith(":") else None
        if any(phrase.word in lex.PAST for phrase in row) and not any(phrase.points for phrase in row):
            return False
        is_caption = lex.ADJACENT_HEADING.search(text) and not any(phrase.items for phrase in row)
        return True if is_caption else None
