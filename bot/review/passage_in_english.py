"""Help for a reviewer who cannot read the language of a passage."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any
from urllib.parse import urlencode

from bot import languages
from bot.domain.evidence import Quote

CARDINALS = ("north", "east", "south", "west")


def glosses(quote: Quote, place: str) -> Iterator[tuple[str, str]]:
    """Each marked word with its English. `place` is the label of the place that the passage names."""
    for text, kind in dict.fromkeys(quote.fragments):
        meaning = place if kind == "place" else compass_in_english(text, quote.language) if kind else ""
        if meaning and meaning != text:
            yield text, meaning


def compass_in_english(words: str, language: str) -> str:
    """By the language's compass words alone, whatever was read from them. Empty if it has none."""
    if language not in languages.CODES:
        return ""
    stems, letters = _compass(language)
    if words and set(words) <= {*letters, *"-. "}:
        return "-".join(CARDINALS[letters.index(letter)] for letter in words if letter in letters)
    return "-".join(str(stem.lastgroup) for stem in stems.finditer(words.lower()))


def translation_url(quote: Quote) -> str:
    asked = {"sl": quote.language, "tl": "en", "op": "translate", "text": quote.sentence[:1000]}
    return f"https://translate.google.com/?{urlencode(asked)}"


@cache
def _compass(language: str) -> tuple[re.Pattern[str], str]:
    table = languages.table(language, "compass", dict[str, Any])
    groups = (f"(?P<{point}>{'|'.join(table[point].split())})" for point in CARDINALS)
    return re.compile("|".join(groups)), table.get("letters", "")
