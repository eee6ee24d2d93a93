"""The default reader: it answers only when the text leaves no choice."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.partof.german import grammar, names
from bot.partof.german.tokens import Token, Words, words_of
from bot.partof.relations import Level, Opening, Relation
from bot.text.token_patterns import Tokens, rewrite

_CLAUSE = grammar.Pattern("[!STOP+]")
_CONTAINER = grammar.Pattern("[INSIDE|IN COUNTY|MUNICIPALITY? NAME]")
_COUNTY = grammar.Pattern("IN ART? COUNTY [NAME]")


class _Container(NamedTuple):
    """A place that the subject is said to lie in."""

    name: Token
    is_county: bool
    is_municipality: bool
    loose: bool
    """Said with a mere "in", which suits a landscape as well as a municipality."""
    remote: bool
    """Another place was named in between, and the words might be about that one."""


def read(opening: Opening) -> Relation | None:
    """The municipality of a suburb or the county of a municipality, where the text states it for today."""
    facts: set[str] = set()
    containers: list[_Container] = []
    counties: list[Token] = []
    for written, clause in _about_the_subject(rewrite(words_of(opening), grammar.CLAUSES)):
        holds = written.fit(grammar.HOLDS)
        facts |= {fact for fact, said in grammar.ENDINGS.items() if written.hold(said)}
        facts |= {fact for fact, said in (grammar.IS if holds else grammar.WAS).items() if clause.hold(said)}
        if holds:
            containers += _containers(clause)
            counties += (written[part.start].name for (part,) in written.find(_COUNTY))
    if "gone" in facts or ("something" in facts and not facts & {"place", "former unit"}):
        return None  # a mountain, a Samtgemeinde, a village that is no more
    towns = _municipalities(containers, is_place=bool(facts & {"place", "former unit"}))
    if "suburb" in facts or "municipality" not in facts or ("locality" in facts and towns):
        return _only(Level.SUBURB_OF, towns)
    if "in no county" in facts or any(each.is_municipality or not each.loose for each in towns):
        return None
    if stated := [each for each in containers if each.is_county]:
        return _only(Level.MUNICIPALITY_IN, stated)
    # In "eine Stadt und ein Zentrum für die Dörfer im Kreis Hof" the grammar cannot tell, but the official list can.
    listed = (each for each in counties if names.is_in_county(opening.subject, each.word))
    return _only(Level.MUNICIPALITY_IN, [_Container(each, True, False, False, False) for each in listed])


def _about_the_subject(words: Words) -> Iterator[tuple[Words, Words]]:
    """Those clauses, as they stand and with their places marked."""
    topic = about = False  # whether the last main clause, and the last clause of any kind, were about the subject
    previous: Words = Tokens()
    for (part,) in words.find(_CLAUSE):
        written = Tokens(words[part])
        is_ours, is_relative = written.begin(grammar.OURS), written.begin(grammar.RELATIVE)
        if is_relative:
            about = about and _refers(written, previous)
        elif not written.begin(grammar.CONTINUED):
            about = topic = is_ours or (topic and (written.begin(grammar.ELLIPTIC) or _refers(written, previous)))
        if about:
            clause = rewrite(written, grammar.PLACES)
            previous = clause if is_relative or is_ours else Tokens(previous + clause)
            yield written, clause


def _refers(clause: Words, previous: Words) -> bool:
    return any(clause.begin(start) and previous.begin(before) for start, before in grammar.REFERRING)


def _containers(clause: Words) -> Iterator[_Container]:
    for (part,) in clause.find(_CONTAINER):
        first, second, last = clause[part.start], clause[part.start + 1], clause[part.stop - 1]
        remote = clause.hold(grammar.REMOTE, 0, part.start)
        yield _Container(
            last.name, "COUNTY" in second.kinds, "MUNICIPALITY" in second.kinds, "IN" in first.kinds, remote
        )


def _municipalities(containers: list[_Container], is_place: bool) -> list[_Container]:
    """The containers that are most surely municipalities."""
    called_so = [each for each in containers if each.is_municipality]
    bare = [each for each in containers if not (each.is_county or each.is_municipality or each.remote)]
    known = [each for each in bare if names.is_municipality(each.name.word) and (is_place or not each.loose)]
    unknown = [
        each for each in bare if is_place and not (each in known or each.loose or names.is_region(each.name.word))
    ]
    if any(not each.remote for each in called_so) or not (known or unknown):
        return called_so
    # "von Aach und Bach" leaves a choice; "von Rüdinghausen, Witten" climbs to the municipality.
    return known if known and all(each.loose for each in known) else known + unknown


def _only(level: Level, containers: list[_Container]) -> Relation | None:
    containers = [each for each in containers if not each.remote] or containers
    found = {each.name.mention: each.name for each in reversed(containers)}
    if len(found) != 1:
        return None
    mention, name = found.popitem()
    return Relation(level, mention, name.start, name.end) if mention else None
