"""The places that a sentence names: its links, and the names that nobody linked."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bot.partof.german import names
from bot.partof.german.words import CAPITAL_ADJECTIVE, UNITS, is_closed, kinds_of, noun_of
from bot.text.page import Link, Text

MOST_WORDS = 7

_BEFORE_NAME = {"von", "zu", "in", "bei", "nahe", "gegenüber"}
_WORD = re.compile(r"St\.|\w[\w-]*")
_AFTER_INDEFINITE = re.compile(r"\b(?:ein|eine[mnr]?)(?: [a-zäöüß-]+(?:e[mnrs]?|lich))* $")


class Mention(NamedTuple):
    start: int
    end: int
    text: str
    target: str = ""
    """The page that it links to, if any."""
    is_county: bool = False
    """Whether the wording or the link calls it one."""


def mentions_in(sentence: Text) -> list[Mention]:
    text = sentence.text
    linked = [_mention(text, link.start, link.end, link.target) for link in sentence.links if _is_name(text, link)]
    taken = {position for link in sentence.links for position in range(link.start, link.end)}
    return sorted([*linked, *_unlinked(text, taken)])


def subject_of(text: str) -> str:
    """The name that a sentence begins with: "Groß Erlau" in "Die Gemeinde Groß Erlau liegt"."""
    run: list[str] = []
    for word in text.split(maxsplit=4 * MOST_WORDS)[:-1]:
        if word[0].isupper() and not is_closed(word.lower()):
            is_title = run and (noun_of(run[-1], compounds=text.startswith(("Der ", "Die ", "Das "))) & UNITS)
            run = [*([] if is_title else run), word]
        elif run:
            break
        if word.endswith(",") and run:
            break
    return " ".join(run).rstrip(",")


def titles_for(mention: Mention, nearby: list[str]) -> list[str]:
    """The pages that a name without a link may have. `nearby` are places that could tell it from its namesakes."""
    if mention.is_county:
        plain = names.nominative(mention.text)
        return [plain, f"Landkreis {plain}", f"Kreis {plain}", f"Region {plain}"]
    bases = [base for base in names.base_forms(mention.text) if names.is_listed(base)] or [mention.text]
    additions = dict.fromkeys(form for place in nearby for form in (place, names.without_designation(place)))
    return [title for base in bases for title in (base, *(f"{base} ({addition})" for addition in additions))]


def _mention(text: str, start: int, end: int, target: str = "") -> Mention:
    previous = "".join(text[max(0, start - 30) : start].split()[-1:])
    nouns = (noun_of(previous), names.noun_within(text[start:end]), names.noun_within(target))
    is_county = any("COUNTY" in noun for noun in nouns)
    is_county |= names.is_special_county(f"{previous} {text[start:end]}")
    return Mention(start, end, text[start:end], target, is_county)


def _is_name(text: str, link: Link) -> bool:
    """Articles link common nouns too: "ist eine [[Wüstung]] in der [[Kreisfreie Stadt|kreisfreien Stadt]]"."""
    *before, last = text[link.start : link.end].split() or [""]
    lead_in = text[max(0, link.start - 80) : link.start]
    if not last[:1].isalpha() and not before:
        return False
    if "COUNTY" in (noun := noun_of(last)):
        # "Enzkreis" is a name, and so is "gleichnamigen [[Landkreis Hof|Landkreises]]".
        is_namesake = any("NAMESAKE" in kinds_of(word) for word in (*lead_in.split()[-1:], *before))
        return is_namesake or bool(names.noun_within(link.target) and not noun_of(link.target, False))
    if "RUIN" in noun or all(word[0].islower() for word in (*before, last)):
        return False
    is_adjective = last.endswith("er") and not noun and last != link.target
    if _AFTER_INDEFINITE.search(lead_in) and not is_adjective:
        return False
    if noun and all(word.islower() or CAPITAL_ADJECTIVE.fullmatch(word) for word in before):
        return _name_is_due("".join(lead_in.split()[-1:]))
    return True


def _name_is_due(previous: str) -> bool:
    return previous in _BEFORE_NAME or bool(noun_of(previous) & UNITS)


def _unlinked(text: str, taken: set[int]) -> Iterator[Mention]:
    """Listed names where a name is due, counties that say so, and the capitalised words after "Gemeinde"."""
    found = list(_WORD.finditer(text))
    end = 0
    for index, word in enumerate(found[1:], 1):
        start, previous = word.start(), found[index - 1][0]
        if start < end or start in taken or not word[0][0].isupper():
            continue
        ends = [each.end() for each in found[index : index + MOST_WORDS]]
        ends = [each for each in ends if taken.isdisjoint(range(start, each))]
        is_common = noun_of(word[0], compounds=False) or CAPITAL_ADJECTIVE.fullmatch(word[0])
        is_due = _name_is_due(previous) and text[found[index - 1].end() : start].isspace()
        # A listed name can be a common noun ("Landkreis Hof") or follow an adjective ("im westfälischen Enger").
        may_be_listed = bool(noun_of(previous) & UNITS) if is_common else is_due or _follows_im(found, index)
        listed = [each for each in ends if _is_listed(text[start:each], may_be_listed)]
        following = "".join(each[0] for each in found[index + 1 : index + 2])
        if listed:
            end = listed[-1]
        elif not is_common and word[0].endswith("er") and noun_of(following) and names.is_municipality(word[0]):
            end = word.end()  # "ein Kölner Stadtteil"
        elif is_due and previous != "in" and not is_common and not (noun_of(word[0]) and previous == "zu"):
            end = start + len(re.split(r"(?<!St)[^\w -]| (?![A-ZÄÖÜ])", text[start : max(ends, default=start)])[0])
        else:
            continue
        yield _mention(text, start, end)


def _follows_im(found: list[re.Match[str]], index: int) -> bool:
    return index > 1 and found[index - 2][0] == "im" and found[index - 1][0].endswith("ischen")


def _is_listed(written: str, is_due: bool) -> bool:
    is_county = "kreis" in written.lower() and not written.startswith(("Kreis", "Landkreis"))
    return (is_due or is_county or names.is_special_county(written)) and names.is_listed(names.nominative(written))
