"""Text to tagged tokens, with each place name as one token and without the asides in brackets."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from bot.partof.german import names
from bot.partof.german.nouns import Kind, noun_of
from bot.partof.german.words import ABBREVIATIONS, CAPITAL_ADJECTIVES, IDIOMS, TAGS, Tag
from bot.partof.relations import Opening

LONGEST_NAME, MOST_WORDS = 200, 16
"""In characters, and in words and marks. With these the search for names is linear in the text."""

_WORD = re.compile(r"\d+(?:[.,]\d+)*(?!\w)|\w[\w\u0300-\u036f\u00ad\u2010\u2011-]*|[^\s\u200b\ufeff]")
_PLAIN = str.maketrans({"\u00ad": None, "\u2010": "-", "\u2011": "-"})
_YEAR = re.compile(r"1\d{3}|20\d\d")
_PUNCTUATION = dict.fromkeys(",–—", Tag.COMMA) | dict.fromkeys(".;:!", Tag.STOP) | {"?": Tag.DENIAL}
_LABELS = (Kind.COUNTY, Kind.MUNICIPALITY)


class Token(NamedTuple):
    tag: Tag
    word: str
    start: int = 0
    end: int = 0
    mention: str | None = None
    is_subject: bool = False


def tokenize(opening: Opening) -> list[Token]:
    tokens: list[Token] = []
    for token in _without_asides(_tagged(opening)):
        last = tokens[-1] if tokens else Token(Tag.STOP, "")
        if token.word == "." and _takes_full_stop(last):
            continue
        if token.tag in (Tag.COMMA, Tag.CONJUNCTION) and last.word.endswith("-"):
            tokens.pop()  # "Kreis- und Hansestadt"
        elif idiom := IDIOMS.get((last.word, "0" if token.word[0].isdigit() else token.word)):
            tokens[-1] = Token(TAGS[idiom], idiom)
        elif last.tag is Tag.STOP and token.tag is Tag.NOUN and token.word.lower() in TAGS:
            tokens.append(token._replace(tag=TAGS[token.word.lower()], word=token.word.lower()))
        elif token.tag is not Tag.FILLER or token.word.isalpha():
            tokens.append(token)
    return tokens


def find_names(opening: Opening) -> list[Token]:
    """The subject and the mentions, wherever the text names them."""
    return [token for token in _tagged(opening) if token.tag is Tag.NAME]


def _tagged(opening: Opening) -> Iterator[Token]:
    found = list(_WORD.finditer(opening.text))
    texts = tuple(word if word.isascii() else _plain(word) for word in map(itemgetter(0), found))
    mentions, subjects = _mention_forms(opening.mentions), set(_subject_forms(opening))
    lengths: dict[str, set[int]] = {}
    for form in (*mentions, *subjects):
        lengths.setdefault(form[0], set()).add(min(len(form), MOST_WORDS))
    position, subject_seen = 0, False
    while position < len(found):
        text, (start, end) = texts[position], found[position].span()
        token, size = Token(_tag(text), text, start, end), 1
        for length in sorted(lengths[text], reverse=True) if text in lengths else ():
            form = texts[position : position + length]
            mention, is_subject = mentions.get(form), form in subjects
            # "Weiler ist ein Weiler": a name that is also a common noun is one only where a name is due.
            if length == 1 and noun_of(text, compounds=False) and (subject_seen or not is_subject):
                is_subject = False
                if not (position and _name_is_due(texts[position - 1])):
                    continue
            if mention or is_subject:
                size, end = len(form), found[position + len(form) - 1].end()
                token = Token(Tag.NAME, _plain(opening.text[start:end]), start, end, mention, is_subject)
                subject_seen |= is_subject
                break
        yield token
        position += size


def _name_is_due(previous: str) -> bool:
    return previous == "von" or previous.startswith("gleichnamig") or bool(previous.istitle() and noun_of(previous))


def _without_asides(tokens: Iterable[Token]) -> Iterator[Token]:
    """Drops what stands in brackets, except a label such as "(Landkreis Roth)"."""
    depth = 0
    aside: list[Token] = []
    for token in tokens:
        if token.word in ("(", "["):
            depth += 1
        elif not depth:
            yield token
        elif token.word in (")", "]"):
            depth -= 1
            if not depth:
                yield from _label(aside)
                aside = []
        else:
            aside.append(token)


def _label(aside: list[Token]) -> list[Token]:
    head = [token for token in aside[:4] if token.word not in ("im", ".")]
    size = 2 if head and head[0].tag is Tag.NOUN else 1
    is_named = len(head) >= size and head[size - 1].tag in (Tag.NAME, Tag.NOUN)
    if not is_named or any(token.tag is not Tag.COMMA for token in head[size:][:1]):
        return []
    noun = noun_of(head[0].word) if size == 2 else names.noun_within(head[0].word)
    return head[:size] if noun and noun.kind in _LABELS else []


def _takes_full_stop(token: Token) -> bool:
    return token.word in ABBREVIATIONS or len(token.word) == 1 or (token.tag is Tag.NUMBER and len(token.word) == 2)


def _mention_forms(mentions: Iterable[str]) -> dict[tuple[str, ...], str]:
    """A mention as it is written wins over an inflected or short form of another."""
    forms = [(rank, form, mention) for mention in mentions for rank, form in enumerate(_forms(mention))]
    return {form: mention for _, form, mention in sorted(forms, key=lambda entry: -entry[0]) if form}


@lru_cache(maxsize=20_000)
def _forms(name: str) -> tuple[tuple[str, ...], ...]:
    name = _plain(name)
    if len(name) > LONGEST_NAME or (name.islower() and not names.noun_within(name)):
        return ()
    short = names.short_form(name)
    written = (name, *names.inflected(name), short, f"{short}s", *names.adjectives(short))
    return tuple(map(_spelled, dict.fromkeys(written)))


def _subject_forms(opening: Opening) -> Iterator[tuple[str, ...]]:
    subject = _plain(opening.subject[:LONGEST_NAME])
    short = names.short_form(subject)
    # The article "Berlin-Mitte" opens with "Mitte".
    last_part = "" if short in opening.text else short.partition("-")[2]
    return filter(None, map(_spelled, {subject, subject.partition(" (")[0], short, last_part}))


def _spelled(name: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(name))


def _plain(text: str) -> str:
    return " ".join((text if text.isascii() else unicodedata.normalize("NFC", text.translate(_PLAIN))).split())


@lru_cache(maxsize=50_000)
def _tag(word: str) -> Tag:
    if word in TAGS:
        return TAGS[word]
    if word[:1].isdigit():
        return Tag.YEAR if _YEAR.fullmatch(word) else Tag.NUMBER
    if not word[:1].isalpha():
        return _PUNCTUATION.get(word, Tag.FILLER)
    return Tag.NOUN if word[0].isupper() and not CAPITAL_ADJECTIVES.fullmatch(word) else Tag.LOWER
