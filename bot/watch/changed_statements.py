"""What has become of a statement that the bot wrote to."""

import json
from bisect import bisect_left
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from bot.domain.compass import Direction, in_words
from bot.domain.edits import Step
from bot.domain.statement_json import Json, entity_in, find_statement, parts, qualifier_parts, qualifiers_of, without
from bot.domain.wikidata_ids import Vocabulary
from bot.edits.checks.item_history import MOST_LISTED
from bot.util.fingerprints import fingerprint
from bot.wiki.api import Wiki
from bot.wiki.older_revisions import CONTENT
from bot.wiki.pages import revisions_in, text_of

KINDS = {"mainsnak": "value", "rank": "rank", "qualifier": "qualifiers", "reference": "references"}


class Difference(NamedTuple):
    words: str
    """Empty if the statement is as the bot left it."""
    says_otherwise: bool = False
    """It has a value or a direction that the bot did not write."""


def difference(step: Step, statement: Json | None, ids: Vocabulary) -> Difference:
    if statement is None:
        return Difference("the statement was removed")
    if entity_in(statement["mainsnak"]) != entity_in((step.after or statement)["mainsnak"]):
        return Difference(f"the statement now names {entity_in(statement['mainsnak']) or 'no item'}", True)
    written, present = (qualifier_parts(each, ids.direction) for each in (step.after, statement))
    if present - written:
        known = directions_of(statement, ids)
        return Difference(f"the direction is now {in_words(known) if known else 'another'}", True)
    if written - present:
        return Difference("one of the directions was removed" if present else "the direction was removed")
    changed = {part.kind for part in parts(statement) ^ parts(step.after)}
    words = in_words(name for kind, name in KINDS.items() if kind in changed)
    return Difference(f"the statement's {words} changed" if changed else "")


def own_reference(step: Step, statement: Json | None) -> Step | None:
    """The part of the step that added a reference, if the statement still has that."""
    references = {part for part in step.added & parts(statement) if part.kind == "reference"}
    if statement is None or not references:
        return None
    return replace(step, before=without(statement, references), after=statement)


def directions_of(statement: Json | None, ids: Vocabulary) -> Collection[Direction]:
    values = (entity_in(each) for each in qualifiers_of(statement or {}) if each["property"] == ids.direction)
    return ids.points_of(values)


def statement_fingerprint(statement: Json | None) -> str:
    return fingerprint(sorted(parts(statement)))


def last_change(wiki: Wiki, entity: Json, statement: str, since: int) -> Json:
    """The revision after `since` that made the statement what it is now, with its user, comment and timestamp.

    It is found by halving, so that a long history costs few downloads.
    """

    def differs(revision: Json) -> bool:
        [old] = [*revisions_in(wiki.query(revids=revision["revid"], **CONTENT))] or [{}]
        text = text_of(old)
        return not text or parts(find_statement(json.loads(text), statement)) != present

    present = parts(find_statement(entity, statement))
    listed = {"rvprop": "ids|user|comment|timestamp", "rvlimit": "max", "rvendid": since or None}
    replies = wiki.query(prop="revisions", pageids=entity["pageid"], rvstartid=entity["lastrevid"], **listed)
    newest_first = [each for each in islice(revisions_in(replies), MOST_LISTED) if each["revid"] > since]
    return newest_first[bisect_left(newest_first, True, lo=1, key=differs) - 1] if newest_first else {}
