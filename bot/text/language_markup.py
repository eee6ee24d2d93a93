"""How one Wikipedia writes: the `[markup]` table of its language's file."""

import re
from fnmatch import translate
from functools import cache, lru_cache

from msgspec import Struct

from bot import languages


class Conventions(Struct, frozen=True, forbid_unknown_fields=True, eq=False):
    unseen_namespaces: frozenset[str] = frozenset()
    """The names of File and Category: such links add nothing to the text."""
    template_namespace: str = "template"
    trail: str = ""
    """The letters that join a link's text when they follow its brackets, as in a regular expression's [...]."""
    abbreviations: frozenset[str] = frozenset()
    """Abbreviations that a name or a figure follows, such as "st": in lower case, without the last dot."""
    before_figures: frozenset[str] = frozenset()
    """Abbreviations that lead on to a figure only, such as "no" and "est", which are words too."""
    dotted_ordinals: bool = False
    openers: frozenset[str] = frozenset()
    """Words that show a new sentence even after an abbreviation."""
    templates: dict[str, tuple[str, ...]] = {}
    """What a template shows (see `templates_and_links`), and the case-folded names of those that do, with wildcards."""


@cache
def conventions(code: str) -> Conventions:
    return languages.table(code if code in languages.CODES else "en", "markup", Conventions)


def is_unseen(code: str, namespace: str) -> bool:
    """The English names of namespaces work on every wiki."""
    return any(namespace.strip().casefold() in conventions(each).unseen_namespaces for each in (code, "en"))


def without_namespace(code: str, template: str) -> str:
    prefix, colon, name = template.partition(":")
    return (
        name if colon and prefix.strip().casefold() in ("template", conventions(code).template_namespace) else template
    )


@lru_cache(maxsize=4096)
def form_of(code: str, template: str) -> str | None:
    """What a template shows, if that is known. Wikis copy English templates, so those count where no local one does."""
    for each in (code, "en"):
        for form, names in _forms(each):
            if names.match(template):
                return form
    return None


@cache
def _forms(code: str) -> list[tuple[str, re.Pattern[str]]]:
    return [(form, re.compile("|".join(map(translate, names)))) for form, names in conventions(code).templates.items()]
