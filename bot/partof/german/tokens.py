"""An opening as words with their kinds. Each place name is one token."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from bot.partof.german import LANGUAGE, names, words
from bot.partof.german.words import kinds, kinds_of, noun_of
from bot.partof.relations import Opening
from bot.text.language_markup import conventions
from bot.text.marked_text import tidy, without_marks
from bot.text.sentences import split
from bot.text.token_patterns import Tokens

LONGEST_NAME = 200
"""Characters."""
MOST_TOKENS = 400
"""An opening has about 25 a sentence. The sentences past this many are not read."""
MOST_NAMES = 50

_WORD = re.compile(r"\d+(?:[.,]\d+)*(?!\w)|\w[\w-]*|\S")


class Token(NamedTuple):
    word: str
    start: int
    end: int
    mention: str | None = None
    is_subject: bool = False

    @property
    def is_name(self) -> bool:
        return self.is_subject or self.mention is not None


class Word(NamedTuple):
    """What the grammar sees of a token."""

    kinds: frozenset[str]
    name: Token = Token("", 0, 0)
    """Empty unless the word is the subject or a mention."""


Words = Tokens[Word]
_STOP = Word(kinds("STOP"))


def plain(text: str) -> str:
    """The text normalised as the page parser would give it. The offsets of tokens refer to this text."""
    return tidy(without_marks(text)).replace("\u2010", "-").replace("\u2011", "-")


_plain_name = lru_cache(maxsize=20_000)(plain)


def words_of(opening: Opening) -> Words:
    """With a STOP around each sentence."""
    opening = opening._replace(text=plain(opening.text))
    ends, at = set(), 0
    for sentence in split(opening.text, conventions(LANGUAGE)):
        ends.add(at := opening.text.index(sentence, at) + len(sentence))
    whole, started, previous, named = [_STOP], list[Word](), "", 0
    for count, token in enumerate(_tokens(opening), 1):
        if count > MOST_TOKENS or named == MOST_NAMES:
            break
        if token.is_name:
            if names.is_special_county(f"{previous} {token.word}"):
                started[-1:] = _word("Kreis", False)  # "Region Hannover"
            started += _name(token)
            named += 1
        else:
            started += _word(token.word, not started)
        previous = token.word
        if token.end in ends:
            whole += [*started, _STOP]
            started = []
    return Tokens(whole)


def find_names(opening: Opening) -> list[Token]:
    """The subject and the mentions, wherever the text names them."""
    return [token for token in _tokens(opening._replace(text=plain(opening.text))) if token.is_name]


@lru_cache(maxsize=50_000)
def _word(word: str, is_first: bool) -> tuple[Word, ...]:
    if word.endswith("-"):
        return (Word(kinds("ADJ")),)  # "Kreis- und Hansestadt"
    word = word.lower() if is_first and words.is_closed(word.lower()) else word
    return tuple(Word(kinds_of(each)) for each in words.CONTRACTIONS.get(word, word).split())


def _name(token: Token) -> list[Word]:
    """A name that says what it is, such as "Landkreis Roth", is that noun and a name."""
    noun, its = _kinds_of_name(token.word, token.is_subject)
    return [Word(noun), Word(its, token)] if noun else [Word(its, token)]


@lru_cache(maxsize=20_000)
def _kinds_of_name(name: str, is_subject: bool) -> tuple[frozenset[str], frozenset[str]]:
    """Those of the noun in it, and its own."""
    noun = names.noun_within(name)
    if noun and (is_subject or ("ASSOCIATION" in noun and names.is_municipality(name))):
        noun = words.NO_NOUN  # "Amt Neuhaus"
    its = {
        "NAME": True,
        "SUBJECT": is_subject,
        "REGION": not noun and names.is_region(name),
        "OWNER": name.endswith("er"),
        "GENITIVE": name.endswith(("s", "z", "x", "ß")),
    }
    return noun, frozenset(filter(its.get, its))


def _tokens(opening: Opening) -> Iterator[Token]:
    found = list(_WORD.finditer(opening.text))
    texts = tuple(word[0] for word in found)
    mentions, subjects = _mention_forms(opening.mentions), set(_subject_forms(opening))
    lengths: dict[str, set[int]] = {}
    for form in (*mentions, *subjects):
        lengths.setdefault(form[0], set()).add(len(form))
    position, subject_seen = 0, False
    while position < len(found):
        token, size = Token(texts[position], *found[position].span()), 1
        for length in sorted(lengths[token.word], reverse=True) if token.word in lengths else ():
            form = texts[position : position + length]
            mention, is_subject = mentions.get(form), form in subjects
            # "Weiler ist ein Weiler": a name that is also a common noun is one only where a name is due.
            if length == 1 and noun_of(token.word, compounds=False) and (subject_seen or not is_subject):
                is_subject = False
                if not (position and _name_is_due(texts[position - 1])):
                    continue
            if mention or is_subject:
                size, end = len(form), found[position + len(form) - 1].end()
                token = Token(opening.text[token.start : end], token.start, end, mention, is_subject)
                subject_seen |= is_subject
                break
        yield token
        position += size


def _name_is_due(previous: str) -> bool:
    return previous == "von" or previous.startswith("gleichnamig") or bool(previous.istitle() and noun_of(previous))


def _mention_forms(mentions: Sequence[str]) -> dict[tuple[str, ...], str]:
    """A mention as it is written wins over an inflected or short form of another."""
    by_rank = [*zip_longest(*map(_forms, mentions))]
    return {form: mention for forms in reversed(by_rank) for form, mention in zip(forms, mentions, strict=True) if form}


@lru_cache(maxsize=20_000)
def _forms(name: str) -> tuple[tuple[str, ...], ...]:
    name = _plain_name(name)
    if len(name) > LONGEST_NAME or (name.islower() and not names.noun_within(name)):
        return ()
    short = names.short_form(name)
    written = (name, *names.inflected(name), short, f"{short}s", *names.adjectives(short))
    return tuple(map(_spelled, dict.fromkeys(written)))


def _subject_forms(opening: Opening) -> Iterator[tuple[str, ...]]:
    subject = plain(opening.subject[:LONGEST_NAME])
    short = names.short_form(subject)
    last_part = "" if short in opening.text else short.partition("-")[2]  # "Berlin-Mitte" opens with "Mitte"
    # The text may open with a longer form, such as "Borken (Hessen)", which is then among the mentions.
    early = (
        each[:LONGEST_NAME] for each in map(_plain_name, opening.mentions) if each in opening.text[: len(each) + 30]
    )
    opening_name = (each for each in early if names.short_form(each) == short)
    return filter(None, map(_spelled, {subject, subject.partition(" (")[0], short, last_part, *opening_name}))


def _spelled(name: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(name))
