"""Whom a sentence speaks of: the article's own place, a neighbour, or something else."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from itertools import dropwhile, takewhile

from bot.borders.readers.language import LEVELS
from bot.borders.readers.names import Gazetteer
from bot.borders.readers.patterns import Name, Pattern, Token, Tokens
from bot.borders.readers.rules import rewrite
from bot.borders.readers.tokenizer import tokenize
from bot.borders.readers.word_splitting import words
from bot.text.page import Text

_BELONGS_TO_IT = Pattern("ITS|IT|OWN")
_NAMES_A_PART = Pattern("SUBJECT&THING BE PLACE")
_INTRODUCES = Pattern("SUBJECT (BE INDEFINITE|WORD / LIES|BORDERS)")
_NAMED = Pattern("^ ((?! OWN) NAME KIND / ANY KIND WORD|WHOLE? OF? THE? (?! OWN) NAME)")


class Owner(Enum):
    SUBJECT = auto()
    LIKELY = auto()
    """After "Its seat is Aarby", "it" is the subject if it has borders, but may be Aarby if it lies somewhere."""
    UNSURE = auto()
    """Perhaps a part of the subject, its parent, or the subject under a name that we do not know."""
    NEIGHBOUR = auto()

    @classmethod
    def of_verb(cls, verb: Token) -> "Owner | None":
        """None where only the sentences before can tell."""
        marks = {"OURS": cls.SUBJECT, "UNSURE": cls.UNSURE, "THEIRS": cls.NEIGHBOUR}
        return next((owner for mark, owner in marks.items() if verb.is_(mark)), None)

    @classmethod
    def of(cls, token: Token) -> "Owner":
        return cls.SUBJECT if token.is_("SELF") else cls.NEIGHBOUR if any(n.items for n in token.names) else cls.UNSURE


class Subject:
    """The article's place as its opening sentence introduces it: "Kelmar is a county in the state of Aland"."""

    def __init__(self, gazetteer: Gazetteer, names: Iterable[str], opening: Text) -> None:
        self.gazetteer, self.language, self.opening = gazetteer, gazetteer.language, opening
        tokens = tokenize(opening, gazetteer, self.language.kinds)
        verb = next(iter(tokens.where("BE", "WAS")), len(tokens))
        self._learn_names(opening, tokens[:verb], tokens[verb + 1 : verb + 2])
        kinds = [at for at in tokens.where("KIND") if at > verb]
        parents = (at for at in tokens.where("OF", "IN") if kinds and at > kinds[0])
        end = next(parents, len(tokens))
        said = {at: opening.text[tokens[at].start : tokens[at].end].lower() for at in kinds}
        in_names = {word.text.lower() for name in names for word in words(name.partition(",")[0])}
        self._own = {word for word in (*in_names, *(w for at, w in said.items() if at < end)) if self._levels(word)}
        self._parents = {
            word
            for at, word in said.items()
            if at > end and not self._is_own(word) and tokens.hold(_NAMED, max(0, at - 1), at + 5)
        }
        predicate = [*takewhile(lambda token: token.is_("A", "WORD", "WHOLE", "KIND", "NAME"), tokens[verb + 1 :])]
        is_unlisted = predicate and predicate[0].is_("A") and predicate[-1].is_("WORD") and not self._own
        self._unlisted = opening.text[predicate[-1].start : predicate[-1].end] if is_unlisted else None
        """Its kind, if that is a word which the language's file lacks: "Kelmar is an eldership"."""
        called = (opening.text[tokens[at].start : tokens[at].end].lower() for at in kinds or tokens.where("KIND"))
        self.kind = ", ".join(sorted(self._own)) or self._unlisted or next(called, "")
        """For the model. In some languages a dash stands for the verb, and then it is the first kind that is named."""
        # Not `functools.cache`, whose cycle would keep all of an article's tokens until the garbage collector comes.
        self._words: dict[Text, Tokens] = {}
        self._phrases: dict[Text, Tokens] = {}

    def words(self, text: Text) -> Tokens:
        """A token for each word."""
        if (found := self._words.get(text)) is None:
            found = self._words[text] = tokenize(text, self.gazetteer, self._kinds_here)
        return found

    def tokens(self, text: Text) -> Tokens:
        """A token for each phrase."""
        if (found := self._phrases.get(text)) is None:
            found = self._phrases[text] = rewrite(self.words(text), self.language.rules)
        return found

    def _kinds_here(self, word: str) -> frozenset[str]:
        """The kinds of a word in this article. "County" is FOREIGN if the subject cannot be called that."""
        if self._unlisted and word.removesuffix("s") == self._unlisted:
            return frozenset({"KIND", "AREA"})
        if (kinds := self.language.kinds(word)).isdisjoint(LEVELS):
            return kinds
        marks = {"FOREIGN": self._is_another_kind(word), "LARGER": self._is_a_larger_kind(word)}
        return kinds | {*filter(marks.get, marks)}

    def is_named_by(self, word: Token, text: Text) -> bool:
        """A name that fits a neighbour as well is the subject's only where the rules take it so."""
        if not word.is_("KNOWN") or not word.is_("OWN"):
            return word.is_("OWN")
        return any(token.is_("SELF") and token.start <= word.start < token.end for token in self.tokens(text))

    def neighbours_in(self, text: Text) -> list[Name]:
        return [word.names[0] for word in self.words(text) if word.is_("KNOWN") and not self.is_named_by(word, text)]

    def topic(self, earlier: Iterable[Text]) -> Owner:
        """Whom "it" means after these sentences, the latest first."""
        owner = Owner.SUBJECT
        for text in (text for text in earlier if text != self.opening):
            tokens = self.tokens(text)
            owner = Owner.LIKELY if tokens.hold(_NAMES_A_PART) else owner
            first = next((token for token in tokens if token.is_("SUBJECT")), None)
            if first and first.is_("SELF") and not first.is_("PRONOUN"):
                break
            is_introduced = first and (first.is_("KNOWN") or tokens.hold(_INTRODUCES))
            if first and is_introduced and self._is_a_name(first) and not self.words(text).hold(_BELONGS_TO_IT):
                has_side = tokens.where("SIDE", "BORDER", "NEIGHBOUR")
                return Owner.SUBJECT if has_side and Owner.of(first) is Owner.NEIGHBOUR else Owner.of(first)
        return owner

    def _is_a_name(self, token: Token) -> bool:
        """Where all nouns have capitals, one with an article is taken for a common noun."""
        is_common = self.language.spelling.capitalises_nouns and not token.is_("TYPED")
        return token.is_("PLACE") and (
            token.start == token.names[0].start or not is_common or bool(token.names[0].items)
        )

    def _learn_names(self, opening: Text, before: Sequence[Token], after: Iterable[Token]) -> None:
        """An article may call its place by names that the item lacks: "Kelmar, officially Kelmaar, is a town"."""
        if not any(token.is_("A", "THE") for token in after):
            return
        called = (at + 1 for at, token in enumerate(before) if token.is_("CALLED"))
        for first in (0, *called):
            words = takewhile(lambda token: token.is_("NAME", "THE", "KIND", "OF"), before[first:])
            name = [*dropwhile(lambda token: not token.is_("NAME"), words)]
            if name and not any(token.is_("KNOWN") for token in name):
                self.gazetteer.add(self.gazetteer.subject, (opening.text[name[0].start : name[-1].end],))

    def _levels(self, word: str) -> frozenset[str]:
        return self.language.kinds(word) & LEVELS

    def _is_own(self, word: str) -> bool:
        """ "County" is "counties" too."""
        return any(word[:5] == own[:5] for own in self._own)

    def _is_another_kind(self, word: str) -> bool:
        if not (levels := self._levels(word)) or self._is_own(word):
            return False
        return word in self._parents or (bool(self._own) and not any(levels & self._levels(own) for own in self._own))

    def _is_a_larger_kind(self, word: str) -> bool:
        is_a_region = self._levels(word) == {"REGION"} and not self._is_own(word)
        return (
            is_a_region
            and bool(self._own)
            and all("TOWN" in each or "REGION" not in each for each in map(self._levels, self._own))
        )
