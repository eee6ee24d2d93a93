"""Following the phrases of a clause to see how each stands to the subject."""

from collections.abc import Iterable
from enum import Enum, auto

from bot.partof.german import names, words
from bot.partof.german.claims import Claims, Container
from bot.partof.german.nouns import MEMBER_NOUNS, OF_A_TOWN, PLACES, UNITS, URBAN, VICINITY, Kind
from bot.partof.german.phrases import Element, Phrase
from bot.partof.german.tokens import Token
from bot.partof.german.words import Tag


class Role(Enum):
    """How a phrase stands to the subject."""

    SELF = auto()
    AROUND = auto()
    """The subject lies in it."""
    APART = auto()
    """Some other place or thing."""
    ACROSS = auto()
    """On the other side of a border, so that what follows is no longer about the subject."""


class Walk:
    """Follows the phrases of the clauses about the subject, and notes what they claim."""

    def __init__(self, claims: Claims, verb: Tag) -> None:
        self.claims, self.verb = claims, verb
        self.last, self.role = Phrase(), Role.APART
        self.others: set[str] = set()
        """The genders of the other places named since the subject was; the empty string where it is not known."""
        self.lost = False
        self._shared = False  # "Ortsteil und Sitz der Gemeinde": the genitive serves both nouns
        self._first = True

    def follow(self, elements: Iterable[Element], opener: Tag | None = None) -> None:
        """`opener` is the comma or conjunction that continues a clause without a verb of its own."""
        for element in elements:
            if isinstance(element, Phrase):
                self._phrase(element, opener)
                opener = opener if element.dated else None  # "und seit 2005 Teil der Gemeinde"
            elif element.tag is Tag.NOW:
                opener, self._first, self.lost = None, True, False
            elif words.NO_COUNTY.fullmatch(element.word):
                self.claims.no_county = True
            elif element.tag is Tag.LOWER and not words.ADVERB.fullmatch(element.word):
                self.lost, opener = True, None  # "umgeben vom", "und versorgt Orte im"

    def _phrase(self, phrase: Phrase, opener: Tag | None) -> None:
        is_aside = phrase.preposition == "mit" and phrase.kind is Kind.OTHER and not phrase.name
        if phrase.dated or (is_aside and self.role is Role.SELF and self.last.kind is Kind.SUBURB):
            return  # "ein Stadtteil mit Ortsbeirat von Hof"
        if VICINITY.fullmatch(phrase.head):
            self.lost = True
            self.claims.kinds.update([Kind.OTHER] if self._is_predicate(phrase, opener) else [])
        elif (opener or not self.lost) and self._is_predicate(phrase, opener):
            self._predicate(phrase, opener)
            return
        role = Role.APART if self.lost else self._role(phrase, opener)
        is_gone = is_past(phrase) and phrase.kind is not Kind.MUNICIPALITY
        if role is Role.AROUND and (phrase.kind is Kind.OTHER or phrase.has(words.NOT_OURS) or is_gone):
            role = Role.APART
        if role is Role.AROUND:
            self._container(phrase, opener)
        elif phrase.name and not (phrase.name.is_subject and self._first) and not names.is_region(phrase.name.word):
            self.others.add(phrase.gender)
            self.lost |= role is Role.ACROSS
        self.lost |= phrase.preposition == "für"
        self.last, self.role = phrase, role
        self._first = self._first and bool(phrase.preposition) and role is not Role.AROUND

    def _is_predicate(self, phrase: Phrase, opener: Tag | None) -> bool:
        if phrase.preposition == "zu" and self.verb is Tag.BELONGS:
            return phrase.article == "den" and phrase.kind in PLACES and not phrase.name  # "zu den größten Städten"
        if phrase.preposition:
            return phrase.preposition == "als" and not self.last.modifiers
        if phrase.name and phrase.name.is_subject and not (opener or (self.last.head and not self.last.preposition)):
            return phrase.article not in ("des", "dem") and (phrase.article != "der" or _is_masculine(phrase))
        if not _is_nominative(phrase) or (phrase.name and not _has_genitive_name(phrase)):
            return False
        if opener is Tag.COMMA and self.last.name and self.role is not Role.SELF:
            return self.verb is Tag.IS and not phrase.article and not self.others  # otherwise it describes that name
        return self.verb is Tag.IS and (self._first or opener is not None or phrase.kind in PLACES)

    def _predicate(self, phrase: Phrase, opener: Tag | None) -> None:
        claims, kind = self.claims, phrase.kind
        self._shared = (
            opener is Tag.CONJUNCTION
            and self.role is Role.SELF
            and self.last.kind in PLACES
            and (self.last.kind is not Kind.MUNICIPALITY or not self.last.article.startswith("ein"))
            and not is_past(self.last)
            and (self.last.kind is Kind.SUBURB or not is_past(phrase))
            and (self.last.kind in (Kind.SUBURB, Kind.MUNICIPALITY) or kind is not Kind.OTHER)
        )
        self.last, self.role, self.lost, self._first = phrase, Role.SELF, False, kind is None
        self.others.clear()
        claims.gender = phrase.noun.gender if phrase.noun else "n" if kind is None else ""
        if is_past(phrase):
            claims.former.add(kind or Kind.OTHER)
            self.lost = kind is Kind.SUBURB
            return
        if kind is Kind.SUBURB and phrase.has(words.NAMESAKE):
            kind = Kind.SETTLEMENT  # "eine Gemeinde und ein gleichnamiger Ortsteil"
        if phrase.head in MEMBER_NOUNS:
            self.role = Role.AROUND
        elif kind and not (phrase.noun and phrase.noun.plural and not phrase.one_of and not phrase.preposition):
            claims.kinds.add(kind)
        claims.is_urban |= kind is Kind.SUBURB or bool(URBAN.fullmatch(phrase.head))
        claims.is_of_a_town |= phrase.head in OF_A_TOWN
        claims.is_county_town |= phrase.head == "Kreisstadt"
        self._shared |= claims.is_county_town and kind is Kind.SEAT
        claims.no_county |= _says_no_county(phrase)
        if phrase.owner and kind is Kind.SUBURB:
            self._add(None, phrase.owner)
        if phrase.name and not phrase.name.is_subject and kind in PLACES:
            self._add(None, phrase.name, loose=kind is not Kind.SUBURB)
        self._inner(phrase)

    def _inner(self, phrase: Phrase) -> None:
        """The phrase "ein zur Stadt Hof gehörender Weiler" says what "der zur Stadt Hof gehört" would."""
        verb = Tag.BELONGS if phrase.has(words.BELONGING) else Tag.LIES if phrase.has(words.PLACING) else None
        if verb and not was_once(phrase):
            Walk(self.claims, verb).follow(phrase.inner)

    def _role(self, phrase: Phrase, opener: Tag | None) -> Role:
        preposition, last = phrase.preposition, self.last
        if phrase.kind is Kind.BORDER or preposition in words.ELSEWHERE:
            return Role.ACROSS
        if self.role is Role.ACROSS and not last.name and preposition in ("", "zu", "von", "mit", "zwischen", "nach"):
            return Role.ACROSS
        if preposition in words.WITHIN:
            is_elsewhere = last.kind is Kind.SEAT and last.preposition == "mit"
            is_island = preposition == "auf" and phrase.kind is None
            return Role.APART if is_elsewhere or is_island else Role.AROUND
        if preposition == "an":
            return Role.AROUND if phrase.kind is Kind.EDGE else Role.APART
        if self.verb is Tag.BELONGS and self._is_object(phrase, opener):
            return Role.AROUND
        if preposition not in ("", "von"):
            return Role.APART
        if opener or not (preposition or phrase.article):
            # A label or a list: ", Landkreis Roth", "und der Stadt Hof". It shares the role of what it follows.
            is_about_us = self.role in (Role.AROUND, Role.SELF) or bool(last.name and names.is_region(last.name.word))
            is_about_us &= phrase.kind is not None or last.kind not in (Kind.COUNTY, Kind.ASSOCIATION)
            return Role.AROUND if is_about_us and phrase.kind in (*UNITS, None) else Role.APART
        return Role.AROUND if self._takes_genitive(phrase) else Role.APART

    def _is_object(self, phrase: Phrase, opener: Tag | None) -> bool:
        """Whether it is what the subject belongs to: "gehört zum Kreis", "gehört dem Kreis an"."""
        if phrase.preposition == "zu":
            return opener is None or self.role is not Role.APART
        is_dative = not phrase.preposition and phrase.article in ("dem", "der") and phrase.kind in UNITS
        return is_dative and not self.last.head

    def _takes_genitive(self, phrase: Phrase) -> bool:
        last = self.last
        if self.role is Role.SELF:
            is_current_place = last.kind in PLACES and not is_past(last)
            return self._shared or (is_current_place and (not last.name or last.name.is_subject))
        if last.kind is Kind.EDGE and phrase.kind is not Kind.COUNTY:
            return self.role is Role.AROUND and Kind.SUBURB in self.claims.kinds
        return self.role is Role.AROUND and last.kind is not None  # not "in Sichtweite der Stadt"

    def _container(self, phrase: Phrase, opener: Tag | None) -> None:
        kind, name, containers = phrase.kind, phrase.name, self.claims.containers
        if opener is Tag.COMMA and not name and containers and containers[-1].name is self.last.name is not None:
            # "von Porz, einem Stadtteil von Köln" says what the name was.
            containers[-1] = containers[-1]._replace(kind=kind, loose=False)
            return
        last = self.last
        if phrase.owner and kind in (Kind.SUBURB, Kind.SETTLEMENT, Kind.PART):
            self._add(None, phrase.owner, loose=kind is not Kind.SUBURB)
        in_part = last.kind in (Kind.PART, Kind.EDGE) and last.head not in MEMBER_NOUNS
        if kind in (Kind.PART, Kind.EDGE):
            self._part_of(phrase, name)
        elif is_past(phrase):
            if phrase.head.endswith("stadt"):  # "die ehemalige Reichsstadt" may well be a town still
                self._add(None, name, loose=True)
        elif kind is Kind.RESORT:
            self._add(None, name, loose=True)
        elif kind in UNITS:
            # "der Gemeinde Erlau im Norden der Stadt Hof" only says where Erlau is.
            if not (in_part and any(each.kind is kind is Kind.MUNICIPALITY for each in containers[-1:])):
                self._add(kind, None if phrase.noun and phrase.noun.plural else name)
        elif kind is None and (not phrase.article or phrase.modifiers):  # "in der Altmark" is no municipality
            if in_part:
                self._part_of(last, name)
            else:
                is_town = self.role is Role.SELF and last.head in OF_A_TOWN
                is_label = not phrase.preposition and opener is not Tag.CONJUNCTION
                is_within = phrase.preposition in words.WITHIN and not is_town
                self._add(None, name, loose=is_within or is_label or bool(phrase.article))

    def _part_of(self, part: Phrase, name: Token | None) -> None:
        """A bare name after a part: "im Stadtgebiet Hof", "im Süden Kölns"."""
        claims = self.claims
        has_parent = any(not each.loose and each.kind in (None, Kind.MUNICIPALITY) for each in claims.containers[-1:])
        if name and part.head.endswith("gebiet"):
            self._add(None, name)
        elif name and claims.is_urban and not has_parent:
            self._add(None, name, loose=not claims.is_of_a_town)

    def _add(self, kind: Kind | None, name: Token | None, loose: bool = False) -> None:
        self.claims.containers.append(Container(kind, name, loose, remote=bool(self.others)))


def is_past(phrase: Phrase) -> bool:
    """True of "ehemalige Gemeinde" and "bis 1972 selbständige Gemeinde", not of "einst selbständiger Ortsteil"."""
    if phrase.has(words.NOT_CURRENT):
        return True
    if phrase.kind is not Kind.MUNICIPALITY:
        return False
    is_historic = phrase.head == "Gemeinde" and phrase.has(words.HISTORIC)
    return is_historic or phrase.has(words.MERGED) or (was_once(phrase) and not phrase.has(words.NO_COUNTY))


def was_once(phrase: Phrase) -> bool:
    return any(each.limits for each in phrase.inner) or any(token.tag is Tag.FORMERLY for token in phrase.modifiers)


def _says_no_county(phrase: Phrase) -> bool:
    return bool(words.NO_COUNTY.fullmatch(phrase.head.lower())) or (
        phrase.has(words.NO_COUNTY) and not was_once(phrase)
    )


def _is_masculine(phrase: Phrase) -> bool:
    return not phrase.noun or (phrase.noun.gender == "m" and not phrase.noun.plural)


def _is_nominative(phrase: Phrase) -> bool:
    if phrase.one_of:
        return True
    if phrase.article == "der":
        return _is_masculine(phrase) and not any(token.word.endswith("en") for token in phrase.modifiers[-1:])
    if phrase.article == "den":  # "bildet den größten Stadtteil"
        return phrase.kind is Kind.SUBURB and _is_masculine(phrase)
    return phrase.article in ("", "ein", "eine", "einen", "die", "das") and bool(phrase.head)


def _has_genitive_name(phrase: Phrase) -> bool:
    """As in "ein Ortsteil Heinsbergs"."""
    return bool(phrase.head and phrase.name and phrase.name.word.endswith(("s", "z", "x", "ß")))
