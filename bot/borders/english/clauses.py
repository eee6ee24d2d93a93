"""The clauses of a sentence: what each is about, whether it holds today, and whose borders it names."""

from typing import NamedTuple

from bot.borders import doubts
from bot.borders.english import lexicon as lex
from bot.borders.english.rows import NOTHING, Kind, Phrase, Row, Sense, X, say
from bot.borders.english.topics import About, Context, Topic, main_topic, subject_start, topic_of
from bot.domain.proposals import Reason

_OWNERS = lex.DETERMINERS | {"'s", "whose"}


class Clause(NamedTuple):
    topic: Topic
    head: list[Phrase]
    """Its subject and verb, with all before them that could cast doubt on it."""
    verb: Phrase = NOTHING
    denied: bool = False
    at: int = -1
    """Where its verb stands."""

    @property
    def is_ours(self) -> bool:
        return self.topic.about in (About.SUBJECT, About.PART) and not self.denied

    @property
    def doubt(self) -> Reason | None:
        return doubts.ABOUT_A_PART if self.topic.about is About.PART else None


class Clauses:
    def __init__(self, row: Row, context: Context) -> None:
        self._row, self._context = row, context
        finite = (at for at, phrase in enumerate(row) if phrase.kind is Kind.VERB and phrase.finite)
        self._subjects = {verb: subject_start(row, verb) for verb in finite}
        self._verbs = {at: row[verb] for verb, first in self._subjects.items() for at in range(first, verb)}
        self.main = Topic(About.SUBJECT) if context.listed else main_topic(row, context)
        self.elsewhere = context.elsewhere
        """Whether a neighbour has become the place from which "to the north" is seen."""

    def first(self) -> Clause:
        return Clause(self.main, _subject(self.main))

    def subject_of(self, verb: int) -> list[Phrase]:
        return self._row[self._subjects.get(verb, verb) : verb]

    def opens_a_subject(self, at: int) -> bool:
        return at in self._verbs and self._verbs[at] is not self._verbs.get(at - 1)

    def verb_of(self, at: int) -> Phrase | None:
        """The verb whose grammatical subject this phrase is part of."""
        return self._verbs.get(at)

    def after(self, last: Clause, at: int, listing: bool) -> Clause:
        """The clause of the verb at `at`. `listing` says that a list of neighbours has begun."""
        row, verb, subject = self._row, self._row[at], self.subject_of(at)
        relative = not subject and row.word(at - 1) in lex.RELATIVES
        topic = last.topic
        if subject and not (self._context.opening and last.verb is NOTHING and self.main.about is About.SUBJECT):
            in_passing = listing or last.verb is NOTHING or row.word(last.at - 1) in lex.RELATIVES
            self.elsewhere |= topic.about is About.NEIGHBOUR and not in_passing
            topic = topic_of(subject, self._context._replace(elsewhere=self.elsewhere))
            if row.word(at - len(subject) - 1) == "where" or subject[0].says("whose"):
                topic = last.topic if self.is_about_a_side(at - 2) else Topic(About.OTHER)
        elif relative or (not verb.finite and not row.at(at - 1).says("and", "to", "as", "while", "but")):
            topic = self._antecedent(last, at - relative, listing, relative)
        elif verb.finite and last.verb.sense and self._returns_to_main(last, at):
            topic = self.main
        elif verb.sense in (Sense.BORDERS, Sense.BORDERED) and topic.about is About.OTHER and topic.phrases:
            topic = Topic(About.PART) if topic.phrases[0].says("its") else topic  # "Its seat is Aarby and borders"
        denied = verb.denied or (not verb.finite and last.denied) or self._is_dated(at)
        return Clause(topic, self._head(last, topic, at), verb, denied, at)

    def is_about_a_side(self, at: int) -> bool:
        """Whether this is the "where" in "... to the south, where it borders Dray"."""
        row = self._row
        if row.word(at) != "where" or row.word(at - 1) != "," or row.at(at + 1).word != "it":
            return False
        return row.at(at - 2).kind is Kind.SIDE and row.at(at - 2).word == "to" and not any(p.points for p in row[at:])

    def _returns_to_main(self, last: Clause, at: int) -> bool:
        """After a participle or a relative clause: "It lies on the Aar, which forms its border, and borders ..."."""
        subordinate = not last.verb.finite or self._row.word(last.at - 1) in lex.RELATIVES
        set_off = self._row.word(at - 2) == "," and last.topic.about is not About.NEIGHBOUR
        return subordinate and (set_off or not last.verb.finite)

    def _antecedent(self, last: Clause, at: int, listing: bool, relative: bool) -> Topic:
        """What a relative clause or a participle speaks of: the last name, or still the topic."""
        comma = self._row.word(at - 1) == ","
        before = self._row.at(at - 1 - comma)
        if self._row[at].words[0].text == "itself" or (before.items and (relative or not comma)):
            return Topic(About.NEIGHBOUR, [before])
        if listing and (relative or (not comma and before.kind is not Kind.SIDE)):
            return Topic(About.OTHER)
        if last.topic.about is not About.SUBJECT:
            return last.topic
        if last.verb.sense in (Sense.BORDERS, Sense.BORDERED) and before.kind is Kind.NAME:
            return Topic(About.PART)  # "It borders Aland, bordered by ..."
        if last.verb.sense not in (None, Sense.LIES) and not comma:  # "It has a lake bordered by ..."
            return Topic(About.OTHER if before.kind is Kind.NAME or before.word in lex.FEATURES else About.PART)
        return Topic(About.PART) if relative and comma and before.kind is Kind.NAME else last.topic

    def _is_dated(self, verb: int) -> bool:
        """Whether a word such as "historically" opens the clause."""
        row = self._row
        if any(phrase.kind is Kind.VERB for phrase in row[:verb]):
            return row.word(self._subjects.get(verb, verb) - 1) in lex.FORMERLY
        set_off = verb > 0 and row.word(0) in lex.FORMERLY and row.word(1) in (",", "")
        in_a_year = row.word(0) == "in" and row.word(1).isdigit() and not row[verb].finite
        return set_off or in_a_year or row.word(0) in ("until", "till")

    def _head(self, last: Clause, topic: Topic, at: int) -> list[Phrase]:
        row, verb = self._row, self._row[at]
        if row.word(at - 1) == "to":  # "is said to border"
            return [*last.head, *row[max(last.at + 1, at - 8) : at + 1]]
        opening = row[: self._subjects.get(at, at)] if self.subject_of(at) else []
        reported = opening and opening[-1].word in lex.REPORTING  # "It is a myth that ..."
        plain = len(opening) <= 8 and not any(phrase.points or phrase.word.endswith("ed") for phrase in opening)
        introduced = plain and last.verb is NOTHING  # "If the treaty passes, ..."
        return [
            *(opening if reported or introduced else []),
            *_subject(topic),
            *([] if verb.finite else [say("is")]),
            verb,
        ]

    def owns(self, clause: Clause, noun: int) -> bool:
        """Whether a border or a neighbour that is spoken of is the subject's own, and one of today."""
        row, first = self._row, noun
        while noun - first < 4 and row.word(first - 1) and row.word(first) not in _OWNERS:
            first -= 1
        if clause.denied or any(phrase.word in lex.PAST for phrase in row[first:noun]):
            return False
        if row.word(first) == "whose":
            return False
        if row.word(first) == "'s":
            return self._is_subject(row.at(first - 1))
        if row.word(noun + 1) in ("of", "between") and row.at(noun + 2).word[:1] not in (*"0123456789", "a"):
            return self._is_subject(row.at(noun + 2))
        if verb := self.verb_of(noun):
            return not self.elsewhere and not verb.denied
        if clause.topic.about in (About.NEIGHBOUR, About.OTHER):  # "The Aar forms its border with Dray"
            placed = clause.verb.sense in (Sense.FORMS, Sense.LIES, Sense.OTHER) and not self.elsewhere
            own_border = row.word(noun + 1) == "with" and clause.verb.sense is not Sense.FORMS
            return placed and not (own_border and clause.topic.about is About.NEIGHBOUR)
        return True

    def _is_subject(self, phrase: Phrase) -> bool:
        return phrase.kind is Kind.SELF and self._context.fits(phrase.word)


def _subject(topic: Topic) -> list[Phrase]:
    return [X] if topic.about is About.SUBJECT or not topic.phrases else list(topic.phrases)
