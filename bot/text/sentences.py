"""Where sentences end in marked text.

A sentence that runs on gives its directions to the next one's places, so an unknown word before a full stop and a
capital ends the sentence. Only a language's listed abbreviations, initials and ordinals do not.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from bot.text.language_markup import Conventions
from bot.text.marked_text import LINK_END, LINK_START, TEMPLATE
from bot.text.page_blocks import OPAQUE

_STOP = re.compile(
    rf"{LINK_START}[^{LINK_END}]{{0,300}}(?<![.!?])(?=[.!?]?{LINK_END})"  # no sentence ends inside a link,
    r"|\([^()]{0,200}(?<![.!?])(?=[.!?]?\))"  # or inside brackets
    rf"|(?P<sign>[.!?。])[{LINK_END}\"'”“’»❞)]{{0,4}}+(?P<space> ?)"
)
_NEXT = re.compile(rf"[\"'“„‘«¿¡(]? ?(?P<link>{LINK_START})?(?P<word>\w{{1,30}}\.?|{TEMPLATE}|{OPAQUE})")
_BEFORE_WORD = re.compile(r"[^\w.°'’]")
_INITIALS = re.compile(r"(?:[^\W\d]{1,2}\.)*[^\W\d]")


class _Stop(NamedTuple):
    """A sign that may end a sentence, among its words: `before last. following`."""

    before: str
    last: str
    sign: str
    spaced: bool
    following: str
    """The next word, with its dot if it has one."""
    linked: bool
    language: Conventions

    @property
    def abbreviated(self) -> bool:
        return self.last.lower() in self.language.abbreviations

    @property
    def is_a_full_word(self) -> bool:
        return len(self.last) > 4 and self.last.isalpha() and not self.abbreviated

    @property
    def after_a_name(self) -> bool:
        return self.before.istitle() and self.before.isalpha() and self.before not in self.language.openers


_RULES: tuple[tuple[str, Callable[[_Stop], object], bool], ...] = (
    # The first rule that fits says whether the sentence ends.
    ("China. the town", lambda s: s.spaced and s.is_a_full_word and s.following.title() in s.language.openers, True),
    ("Twp. to the north", lambda s: s.following.islower() and not s.following[0].isdigit(), False),
    ("3.5 km", lambda s: s.sign == "." and not s.spaced and s.following[0].isdigit(), False),
    ("No. 5", lambda s: s.last.lower() in s.language.before_figures and s.following[0].isdigit(), False),
    ("D.C.", lambda s: not s.spaced and _INITIALS.fullmatch(f"{s.last}.{s.following.rstrip('.')}"), False),
    ("Where? There", lambda s: s.sign != ".", True),
    ("in the U.S. It", lambda s: s.following in s.language.openers, True),
    ("am 1. Januar", lambda s: s.language.dotted_ordinals and s.last.isdecimal() and len(s.last) <= 2, False),
    ("2413 ft. Dray", lambda s: s.before[-1:].isdigit() and s.last.islower() and s.following[0].isupper(), True),
    ("Mining Co. [[Dray]]", lambda s: s.linked and s.last.istitle() and s.after_a_name, True),
    ("St. Wendel", lambda s: s.abbreviated, False),
    ("in the U.S. [[Dray]]", lambda s: s.linked and s.following[0].isupper(), True),
    ("John F. Dray", lambda s: _INITIALS.fullmatch(s.last), False),
)


def split(text: str, language: Conventions) -> Iterator[str]:
    start = 0
    for found in _STOP.finditer(text):
        if found["sign"] and (following := _NEXT.match(text, found.end())):
            *_, before, last = "", *text[max(found.start() - 40, 0) : found.start()].split(" ")
            last, spaced, linked = _BEFORE_WORD.split(last)[-1], bool(found["space"]), bool(following["link"])
            stop = _Stop(before, last, found["sign"], spaced, following["word"], linked, language)
            if next((ends for _, fits, ends in _RULES if fits(stop)), True):
                yield text[start : found.end()].strip()
                start = found.end()
    if start < len(text):
        yield text[start:]
