"""Which segments of a text are about its subject, and about the present."""

from collections.abc import Iterable

from bot.partof.german import words
from bot.partof.german.claims import Claims
from bot.partof.german.clauses import Segment
from bot.partof.german.nouns import PLACES, Kind
from bot.partof.german.phrases import Phrase
from bot.partof.german.tokens import Token
from bot.partof.german.walk import Role, Walk, was_once
from bot.partof.german.words import Tag

_PRESENT = (Tag.IS, Tag.LIES, Tag.BELONGS)


def claims_of(parts: Iterable[Segment]) -> Claims:
    return _Discourse().read(parts)


class _Discourse:
    def __init__(self) -> None:
        self._claims = Claims()
        self._walk = Walk(self._claims, Tag.IS)
        self._topic = False  # the last main clause was about the subject
        self._about = False  # so is the clause in hand
        self._holds = False  # and it is stated for today
        self._in_relative = False
        self._has_verb = False
        self._denies_belonging = False
        self._unfinished: Walk | None = None  # a main clause that a relative one has cut off before its predicate

    def read(self, parts: Iterable[Segment]) -> Claims:
        for segment in parts:
            if segment.opener.tag is Tag.STOP:
                self._about = self._holds = self._in_relative = self._has_verb = False
            tags = {each.tag for each in segment.elements if isinstance(each, Token)}
            unfinished, self._unfinished = self._unfinished, None
            if unfinished and segment.opener.tag is Tag.COMMA and not (segment.verb or segment.relative):
                self._walk, self._about, self._holds, self._in_relative = unfinished, True, True, False
            if Tag.SUBORDINATOR in tags:
                self._about = self._holds = False
            elif segment.relative:
                self._relative(segment, tags)
            elif segment.verb and (self._names_subject(segment) or segment.verb.word not in words.PARTICIPLES):
                self._clause(segment, segment.verb, tags)
            elif not self._has_verb and not self._about:
                self._topic = self._names_subject(segment)
                self._start(segment, Tag.IS, self._topic, tags)
            else:
                self._continuation(segment, tags)
            if self._about:
                self._note_endings(segment, tags)
        return self._claims

    def _note_endings(self, segment: Segment, tags: set[Tag]) -> None:
        """What rules a relation out, in whichever tense it is said."""
        claims, elements = self._claims, segment.elements
        loose = {each.word for each in elements if isinstance(each, Token)}
        claims.abandoned |= not {"werden", "sollte"} <= loose and any(map(_says_abandoned, elements))
        claims.abandoned |= Tag.DENIAL in tags and any(map(words.INHABITED.fullmatch, loose))
        claims.dissolved |= not loose.isdisjoint(words.DISSOLVED)
        if segment.verb and segment.verb.tag is Tag.BELONGS:  # "gehört ihm selbst nicht an"
            self._denies_belonging = not any(
                isinstance(each, Phrase) and (each.name or each.kind is Kind.ASSOCIATION) for each in elements
            )
        elif segment.opener.word != "aber":
            self._denies_belonging = False
        claims.no_county |= self._denies_belonging and Tag.DENIAL in tags

    def _relative(self, segment: Segment, tags: set[Tag]) -> None:
        walk = self._walk
        is_ours = segment.relative == self._claims.gender and not walk.others & {segment.relative, ""}
        # What holds the subject's municipality or Ortschaft holds the subject too.
        is_last = walk.last.name is not None and segment.relative == walk.last.gender
        is_around = is_last and walk.role is Role.AROUND and self._holds
        is_ours &= not (is_last and walk.role is Role.APART)
        verb = segment.verb.tag if segment.verb else Tag.OTHER_VERB
        if self._holds and self._has_verb and walk.verb is Tag.IS and walk.last.kind is Kind.OTHER:
            self._unfinished = None if self._claims.kinds or self._claims.former else walk
        self._in_relative = True
        self._start(segment, verb, self._about and (is_ours or (is_around and verb is not Tag.IS)), tags)

    def _clause(self, segment: Segment, verb: Token, tags: set[Tag]) -> None:
        first = next(each for each in segment.elements if isinstance(each, Phrase) or each.tag is not Tag.FILLER)
        if self._in_relative and segment.opener.tag is Tag.CONJUNCTION and first is not verb is segment.elements[-1]:
            about = self._about
        else:
            is_elliptic = isinstance(first, Token) and first.tag in words.VERBS and not _has_other_subject(segment)
            is_elliptic |= segment.opener.word == "oder" and not self._has_verb  # "Aubach oder Aubich ist"
            about = self._topic = self._names_subject(segment) or (self._topic and is_elliptic)
            self._in_relative = False
        self._has_verb = True
        self._start(segment, verb.tag, about, tags)

    def _start(self, segment: Segment, verb: Tag, about: bool, tags: set[Tag]) -> None:
        self._about, self._holds = about, about and verb in _PRESENT and _is_asserted(segment, tags)
        elements = [each for each in segment.elements if not self._is_anaphor(each)]
        if self._holds:
            self._walk = Walk(self._claims, verb)
            self._walk.follow(elements)
        elif about:
            # Nothing of it holds today, but its nouns are what a later pronoun refers to.
            self._walk = Walk(Claims(), Tag.IS)
            self._walk.follow(elements)
            self._claims.gender = self._walk.claims.gender or self._claims.gender
            if verb is Tag.WAS or Tag.FORMERLY in tags:
                self._claims.former |= self._walk.claims.kinds
            self._walk.verb = verb
            if verb is Tag.OTHER_VERB:  # "Die Gemeinde X hat 500 Einwohner" still says what X is.
                Walk(self._claims, Tag.IS).follow(filter(_is_subject, elements[:1]))

    def _continuation(self, segment: Segment, tags: set[Tag]) -> None:
        """A segment without a finite verb goes on with the clause before it."""
        if not self._about:
            return
        walk = self._walk
        since = any(isinstance(each, Phrase) and each.preposition == "seit" for each in segment.elements[:1])
        turns = Tag.NOW in tags or segment.opener.word == "sondern" or (since and walk.verb is not Tag.WAS)
        if segment.verb and (self._holds or turns):  # ", gelegen im Landkreis"
            if not walk.others:
                self._start(segment, segment.verb.tag, True, tags)
        elif not self._holds and turns and walk.verb is not Tag.OTHER_VERB:
            belongs = any(isinstance(each, Phrase) and each.preposition == "zu" for each in segment.elements[:2])
            self._start(segment, Tag.BELONGS if belongs else Tag.IS, True, tags)
        elif self._holds and _is_asserted(segment, tags):
            walk.follow(segment.elements, segment.opener.tag)
        elif self._holds:
            self._start(segment, walk.verb, True, tags)

    def _names_subject(self, segment: Segment) -> bool:
        """Whether the subject of the clause, which stands next to its verb, is ours."""
        elements = [each for each in segment.elements if isinstance(each, Phrase) or each.tag is not Tag.FILLER]
        after_verb = elements.index(segment.verb) + 1 if segment.verb in elements else 0
        return any(_is_subject(each) or self._is_anaphor(each) for each in (*elements[:1], *elements[after_verb:][:1]))

    def _is_anaphor(self, element: Phrase | Token) -> bool:
        """As in "sie", "der Ort", "die Gemeinde"."""
        if not self._topic:
            return False
        if isinstance(element, Token):
            gender = words.PRONOUNS.get(element.word)
            return gender is not None and (gender == self._claims.gender or gender not in self._walk.others)
        noun, kinds = element.noun, self._claims.kinds
        if not noun or element.preposition or element.name or element.modifiers:
            return False
        is_definite = words.RELATIVE_PRONOUNS.get(element.article) == noun.gender
        is_plain = element.head in words.ANAPHORS
        return is_definite and is_plain and (noun.kind is Kind.SETTLEMENT or noun.kind in kinds)


def _is_subject(element: Phrase | Token) -> bool:
    if isinstance(element, Token) or element.preposition or element.article in ("des", "dem", "den"):
        return False
    is_oblique = element.article == "der" and element.noun is not None and element.noun.gender == "f"
    return bool(element.name and element.name.is_subject) and not is_oblique and element.kind is not Kind.COUNTY


def _has_other_subject(segment: Segment) -> bool:
    """After a comma the verb may come first and still have a subject: "…, liegt der Ort Aach"."""
    second = next(iter(segment.elements[1:]), None)
    return (
        isinstance(second, Phrase)
        and not second.preposition
        and second.name is not None
        and (second.kind is None or (second.article in ("die", "das") and segment.verb is not None))
        and segment.opener.tag is not Tag.CONJUNCTION
    )


def _is_asserted(segment: Segment, tags: set[Tag]) -> bool:
    """Not denied, and not said of an earlier time."""
    ended = any(isinstance(each, Phrase) and each.limits for each in segment.elements)
    return not ended and Tag.DENIAL not in tags and Tag.FORMERLY not in tags


def _says_abandoned(element: Phrase | Token) -> bool:
    """Only the subject counts: "mit der Wüstung Rode" is about another place."""
    if isinstance(element, Token):
        return bool(words.ABANDONED.fullmatch(element.word))
    is_ours = element.preposition in ("", "als") and (not element.name or element.name.is_subject)
    is_ours &= element.one_of or element.article not in ("einer", "eines")
    is_gone = element.has(words.ABANDONED) or (element.has(words.INHABITED) and was_once(element))
    is_gone |= element.kind in PLACES and element.has(words.TAKEN_AWAY)
    # "nach der Abbaggerung", "fiel dem Tagebau zum Opfer"
    has_ended = any(each.head in words.ABANDONMENT for each in (element, *element.inner))
    has_ended |= (element.preposition, element.head) == ("ohne", "Einwohner")
    return has_ended or (is_ours and (is_gone or bool(words.ABANDONED.fullmatch(element.head.lower()))))
