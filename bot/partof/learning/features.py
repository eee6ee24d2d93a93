"""The paper's four groups of features, for each pair of the subject and another place. The one adapter for spaCy."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from bot.partof.german import SPACY_MODEL, names
from bot.partof.german.tokens import Token, find_names, plain
from bot.partof.german.words import UNITS
from bot.partof.relations import Opening
from bot.util.errors import UsageError

GROUPS = ("F0", "F1", "F2", "F3")
WINDOW = 2
LONGEST_TEXT = 3000
"""Characters that are analysed; the rest of a longer text is not."""

_RIGHT_BRACKET = ("oc", "svp")  # the non-finite verbs and the particle of a verb, in the TIGER scheme

Word = Any
"""A spaCy token."""


class CandidatePair(NamedTuple):
    target: Token
    features: list[str]
    """Each starts with the name of its group."""


def pairs_in(openings: Iterable[Opening]) -> Iterator[list[CandidatePair]]:
    """For each opening, a pair for every place in it but the subject."""
    nlp = _pipeline()
    for doc, found in nlp.pipe((_prepared(nlp, opening) for opening in openings), as_tuples=True, batch_size=64):
        words = {word.idx: word for word in doc}
        places = [(name, words[name.start]) for name in found if name.start in words]
        subject = next((word for name, word in places if name.is_subject), None)
        sentence = _Sentence(doc, {word.i for _, word in places})
        others = [(name, word) for name, word in places if name.mention and subject is not None and word.i != subject.i]
        yield [
            CandidatePair(name, sentence.features(subject, word, rank)) for rank, (name, word) in enumerate(others, 1)
        ]


def _prepared(nlp: Any, opening: Opening) -> tuple[Any, list[Token]]:
    """The text as words, with each name as one word."""
    opening = opening._replace(text=plain(opening.text[:LONGEST_TEXT]))
    doc, found = nlp.make_doc(opening.text), find_names(opening)
    with doc.retokenize() as retokenizer:
        for name in found:
            if (span := doc.char_span(name.start, name.end)) is not None and len(span) > 1:
                retokenizer.merge(span)
    return doc, found


class _Sentence:
    def __init__(self, doc: Any, places: set[int]) -> None:
        self._doc, self._places = doc, places
        self._chunks = {word.i: chunk for chunk in doc.noun_chunks for word in chunk}

    def features(self, subject: Word, target: Word, rank: int) -> list[str]:
        groups = (
            self._distance(subject, target, rank),
            self._windows(subject, target),
            self._parent_chunks(target),
            self._path(subject, target),
        )
        return sorted({f"{group} {each}" for group, found in zip(GROUPS, groups, strict=True) for each in found})

    def _distance(self, subject: Word, target: Word, rank: int) -> Iterator[str]:
        yield f"distance {max(-20, min(20, target.i - subject.i))}"
        yield f"position {min(rank, 6)}"

    def _windows(self, subject: Word, target: Word) -> Iterator[str]:
        for side, centre in (("subject", subject), ("target", target)):
            for offset in range(-WINDOW, WINDOW + 1):
                if 0 <= centre.i + offset < len(self._doc):
                    word = self._doc[centre.i + offset]
                    yield f"{side}{offset:+} lemma {self._lemma(word)}"
                    yield f"{side}{offset:+} tag {word.tag_}"

    def _parent_chunks(self, target: Word) -> Iterator[str]:
        """The chunk that holds the place, and the two above it."""
        word = target
        for level in range(3):
            chunk = self._chunks.get(word.i, self._doc[word.i : word.i + 1])
            governor = chunk.root.head
            yield from (f"chunk{level} {self._lemma(each)}" for each in chunk)
            if governor.pos_ == "ADP":
                yield f"chunk{level} after {self._lemma(governor)}"
                governor = governor.head
            if governor.i == word.i:
                return
            word = governor

    def _path(self, subject: Word, target: Word) -> Iterator[str]:
        up, down = [subject, *subject.ancestors], [target, *target.ancestors]
        shared = {word.i for word in up} & {word.i for word in down}
        up, down, top = (
            [word for word in up if word.i not in shared],
            [word for word in down if word.i not in shared],
            [word for word in down if word.i in shared][:1],
        )
        path = [*up, *top, *reversed(down)]
        lemmas = [self._lemma(word) for word in path]
        yield "labels " + " ".join(word.dep_ for word in path)
        yield "lemmas " + " ".join(lemmas)
        yield from (f"through {lemma}" for lemma in lemmas)
        yield from (f"step {one} {other}" for one, other in pairwise(lemmas))
        yield "end " + " ".join(lemmas[-3:])
        for word in path:
            yield from (f"modifier {self._lemma(each)}" for each in word.lefts if each.pos_ in ("ADJ", "ADV"))
        # The bracket of the verb nearest to the target: the finite verb as written, with its tense, and what closes it.
        if (verb := next((word for word in target.ancestors if word.tag_.endswith("FIN")), None)) is not None:
            yield f"verb {verb.lower_}"
            yield from (f"bracket {self._lemma(word)}" for word in verb.rights if word.dep_ in _RIGHT_BRACKET)

    def _lemma(self, word: Word) -> str:
        """A name gives away nothing but the kind that it calls itself, as "Enzkreis" does."""
        if word.i not in self._places:
            return "0" if word.like_num else str(word.lemma_).lower()
        noun = names.noun_within(word.text)
        return f"<{min(noun & UNITS, default='other').lower()}>" if noun else "<name>"


@cache
def _pipeline() -> Any:
    try:
        import spacy

        return spacy.load(SPACY_MODEL, exclude=["ner"])
    except (ImportError, OSError):
        raise UsageError(
            f"this needs spaCy and its model {SPACY_MODEL}: pip install '.[train]', then python scripts/german_model.py"
        ) from None
