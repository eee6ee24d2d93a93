"""What people have done to the statements that the bot wrote to: reverts, and other changes."""

import json
import logging
from bisect import bisect_left
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from bot.domain import removals
from bot.domain.compass import Direction, in_words
from bot.domain.edits import Step
from bot.domain.places import Unavailable
from bot.domain.proposals import State
from bot.domain.statement_json import (
    Json,
    entity_in,
    find_statement,
    of_kind,
    parts,
    qualifier_parts,
    qualifiers_of,
    without,
)
from bot.domain.watch_notices import Happening, Notice
from bot.domain.wikidata_ids import Vocabulary
from bot.edits.checks.item_history import MOST_LISTED
from bot.edits.checks.merged_items import after_a_merge
from bot.edits.checks.recent_reverts import stands
from bot.edits.saving.wikibase_requests import Reader, deleted_or_merged
from bot.store.edits import Addition
from bot.store.watch import Mark
from bot.util.chunks import chunked
from bot.util.fingerprints import fingerprint
from bot.watch.progress import Progress, has_changed
from bot.wiki.api import NAMES_PER_REQUEST, Wiki
from bot.wiki.entities import read_entities
from bot.wiki.older_revisions import CONTENT
from bot.wiki.pages import revisions_in, saved_at, text_of

log = logging.getLogger(__name__)

KINDS = {"mainsnak": "value", "rank": "rank", "qualifier": "qualifiers", "reference": "references"}


class Difference(NamedTuple):
    words: str
    """Empty if the statement is as the bot left it."""
    says_otherwise: bool = False
    """It has a value or a direction that the bot did not write."""


def check_statements(progress: Progress) -> None:
    for some in chunked(progress.changed_items(progress.marks.items()), NAMES_PER_REQUEST):
        marked = progress.marks.on_items(some)
        for id_, entity in read_entities(progress.wiki, some, progress.settings.limits.entity, props="info|claims"):
            if isinstance(entity, Unavailable):
                log.warning("%s is not checked: %s", id_, entity.detail)
                continue
            for mark, addition in marked:
                if mark.item == id_ and has_changed(entity, mark.item_revision):
                    _check(progress, mark, addition, entity)
        progress.store()


def _check(progress: Progress, mark: Mark, addition: Addition, entity: Json) -> None:
    record, edit, _ = addition
    step = after_a_merge(Reader(progress.wiki), addition.step, entity)
    new = mark._replace(item_revision=entity.get("lastrevid", 0))
    notice = Notice(Happening.CHANGE, mark.item, claim=record.claim)
    is_reverted = "missing" not in entity and not stands(step, mark.item, entity)
    if gone := deleted_or_merged(entity, mark.item):
        new = new._replace(statement=f"{gone.name} {is_reverted}", is_own=False)
        notice = replace(notice, detail=gone.detail + ", where it is gone" * is_reverted)
    else:
        statement, was_merged = find_statement(entity, step.statement), step != addition.step
        words, says_otherwise = _difference(step, statement, progress.settings.ids)
        words = words or "its value was merged into another item" * was_merged
        is_own = not (is_reverted or says_otherwise or was_merged or record.state is State.REVERTED)
        new = new._replace(statement=statement_fingerprint(statement), is_own=is_own)
        notice = replace(notice, detail=words)
        if new.statement != mark.statement and words:
            notice = _made_by(notice, _last_change(progress.wiki, entity, step.statement, mark.item_revision))
        reference = _own_reference(step, statement) if says_otherwise else None
        if reference and new.statement != mark.statement:
            why = removals.MISLEADING_REFERENCE._replace(detail=words)
            notice = progress.propose(addition, notice, removals.removal(addition.written, reference, why))
    if new.statement != mark.statement:
        if not (new.is_own and mark.is_own):  # if it becomes the bot's again, its sources are checked anew
            progress.proposed.setdefault((mark.item, record.id), None)
            new = new._replace(article_revision=-1, neighbour_revision=0)
        is_news = is_reverted and (mark.is_own or record.state is not State.REVERTED)
        if notice.detail and (is_news or notice.user != edit.account):
            progress.notices[record.id] = replace(notice, what=Happening.REVERT) if is_news else notice
    progress.checked.append(new)


def _difference(step: Step, statement: Json | None, ids: Vocabulary) -> Difference:
    """A direction that is added to a new statement without one takes nothing from what the bot wrote."""
    if statement is None or step.after is None:
        return Difference("the statement was put back" if statement else "the statement was removed")
    if entity_in(statement["mainsnak"]) != entity_in(step.after["mainsnak"]):
        return Difference(f"the statement now names {entity_in(statement['mainsnak']) or 'no item'}", True)
    written, present = (qualifier_parts(each, ids.direction) for each in (step.after, statement))
    if present - written and (written or step.before):
        known = _directions_of(statement, ids)
        return Difference(f"the direction is now {in_words(known) if known else 'another'}", True)
    if written - present:
        return Difference("one of the directions was removed" if present else "the direction was removed")
    changed = {part.kind for part in parts(statement) ^ parts(step.after)}
    words = in_words(name for kind, name in KINDS.items() if kind in changed)
    return Difference(f"the statement's {words} changed" if changed else "")


def _own_reference(step: Step, statement: Json | None) -> Step | None:
    """The part of the step that added a reference, if the statement still has that."""
    references = of_kind("reference", step.added & parts(statement))
    if statement is None or not references:
        return None
    return replace(step, before=without(statement, references), after=statement)


def _directions_of(statement: Json | None, ids: Vocabulary) -> Collection[Direction]:
    values = (entity_in(each) for each in qualifiers_of(statement or {}) if each["property"] == ids.direction)
    return ids.points_of(values)


def statement_fingerprint(statement: Json | None) -> str:
    return fingerprint(sorted(parts(statement)))


def _last_change(wiki: Wiki, entity: Json, statement: str, since: int) -> Json:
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


def _made_by(notice: Notice, revision: Json) -> Notice:
    who = {"user": revision.get("user", ""), "summary": revision.get("comment", "")}
    return replace(notice, revision=revision.get("revid", 0), at=saved_at(revision), **who)
