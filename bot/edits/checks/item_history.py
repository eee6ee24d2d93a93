"""What an item's statements used to be, as far as a bounded look can tell, and whether somebody removed one."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import accumulate, islice, pairwise, takewhile
from typing import NamedTuple

from msgspec.structs import replace

from bot.domain.edit_outcomes import Doubted, Outcome, Reverted, UndoneEarlier
from bot.domain.edits import Step
from bot.domain.statement_json import Json, Part, entity_in, find_statement, parts, qualifiers_of, statements_of
from bot.edits import edit_summary
from bot.edits.change_interface import Change, change_for, only_removes
from bot.edits.checks.merged_items import Merges, with_present_ids
from bot.edits.saving.wikibase_requests import Reader, Revision, deleted_or_merged
from bot.settings import Settings
from bot.store.borders import Record
from bot.store.database import Engine
from bot.store.edits import Clearance, cleared, reopened

RECENT_BYTES = 4 * 2**20
MOST_LISTED = 20_000
ABOUT_SOMETHING_ELSE = re.compile(
    r"/\* (wbset(label|description|aliases|sitelink)|clientsitelink|wbeditentity-update-languages(?!-and-other)"
    r"|wb(set|create|remove)(claim|qualifier|reference)[^*]*\*/ \[\[Property:)"
)
"""Matches an automatic edit summary that names all that the edit touched, so that the revision need not be read."""

MERGING = re.compile(r"/\* (wbmergeitems-to|wbcreateredirect|wbeditentity-override):")
"""Matches the summaries of the edits by which a merge empties an item and redirects it."""

TOO_LONG = "the item's history is too long to rule out that somebody removed this before"
HIDDEN = "a hidden revision of the item may show that somebody removed this before"


class Past(NamedTuple):
    versions: list[Json]
    """The entity at the revisions that were read, oldest first."""
    own_undos: Collection[int] = ()
    """The revisions that an undo by this account followed directly."""
    gap: str = ""
    """Why something may have been missed; empty if the look was complete."""


class History:
    """Reads the old revisions of items. It keeps those of the last item, since an attempt may have to be repeated."""

    def __init__(self, reader: Reader, settings: Settings) -> None:
        self._reader, self._settings, self._most_bytes = reader, settings, settings.editing.history_bytes
        self._properties = settings.ids.shares_border, settings.ids.located_in
        self._start: tuple[int, int] | None = None
        self._listed: list[Revision] = []
        self._read: dict[int, Json] = {}

    def past(self, entity: Json, about: Collection[str], since: int = 0) -> Past:
        """The revisions, from `since` on, in which statements about these ids may have differed from today's."""
        if since >= entity["lastrevid"]:
            return Past([])
        revisions = [each for each in self._list(entity["pageid"], since) if each.id <= entity["lastrevid"]]
        earlier = {each.id: each for each in revisions if each.id < entity["lastrevid"]}
        unseen = [each for each in earlier.values() if each.id > since]
        needed = _among(earlier, suspects(revisions, about, since))
        wanted = _among(earlier, [each.id for each in (*needed, *_within(unseen, RECENT_BYTES))])
        chosen = {each.id for each in _within(wanted, self._most_bytes)}

        for old in self._reader.contents(chosen - self._read.keys()):
            claims = {each: statements_of(old, each) for each in self._properties}
            self._read[old["lastrevid"]] = {"lastrevid": old["lastrevid"], "claims": claims}

        versions = [self._read[id_] for id_ in sorted(earlier.keys() & self._read.keys())]
        own = (each for each in revisions if each.user == self._reader.account)
        past = Past(versions, {each.parent for each in own if edit_summary.is_undo(each.comment)})
        if any(each.hidden and may_touch(each, about) for each in unseen):
            return past._replace(gap=HIDDEN)
        is_complete = len(revisions) < MOST_LISTED and all(each.id in self._read for each in needed)
        return past if is_complete else past._replace(gap=TOO_LONG)

    def put_back(self, step: Step, entity: Json, since: int) -> tuple[set[Part], str]:
        """The step's additions that were missing at some time after the revision that made it and are there again.

        They belong to whoever put them back. It also gives any gap in the history.
        """
        if not (statement := step.after or step.before):
            return set(), ""
        named = (snak["property"] for snak in qualifiers_of(statement)) if step.before is None else ()
        current = find_statement(entity, step.statement)
        values = (entity_in(each["mainsnak"]) or "" for each in (statement, current) if each)
        past = self.past(entity, {*values, self._settings.ids.direction, *named}, since)
        earlier = (find_statement(each, step.statement) for each in past.versions)
        missing = (step.added - parts(each) if each else parts(current) for each in earlier)
        return {part for some in missing for part in some} & parts(current), past.gap

    def merged_in(self, entity: Json, about: Collection[str], since: int = 0) -> Iterator[tuple[Json, Past]]:
        """Each item that was merged into this one after revision `since`, as it was just before, with its past."""
        pages = [entity["pageid"]] if since < entity["lastrevid"] else []
        for page in pages:
            for merged in sorted({each.page for each in self._reader.merged_into([page])}.difference(pages)):
                pages.append(merged)
                history = History(self._reader, self._settings)
                revisions = history._list(merged, 0)
                last = next((each for each in revisions if not MERGING.match(each.comment)), None)
                if last and revisions[0].id > since:
                    old = next(self._reader.contents([last.id]), None)
                    yield (old, history.past(old | {"pageid": merged}, about)) if old else ({}, Past([], gap=HIDDEN))

    def _list(self, page: int, since: int) -> list[Revision]:
        """Newest first. For the same item again it asks only for what is new."""
        if self._start != (page, since):
            self._start, self._listed, self._read = (page, since), [], {}
        newest = self._listed[0].id if self._listed else since
        self._listed = [*islice(self._reader.revisions(page, newest or None), MOST_LISTED), *self._listed[1:]]
        return self._listed


def suspects(revisions: Sequence[Revision], about: Collection[str], since: int = 0) -> list[int]:
    """The revisions that may hold something that is gone now, likeliest first.

    They are both sides of each edit whose summary names one of the ids, and then the state before each edit that
    removed something without saying what. For a hidden one, the last visible one before it stands in.
    """
    by_id = {each.id: each for each in revisions}
    named, vague = [], []
    for each in (each for each in revisions if each.id > since):
        if _names(each, about):
            named += [each.parent, each.id]
        elif each.size < by_id.get(each.parent, each).size and may_touch(each, about):
            vague.append(each.parent)

    def visible(id_: int) -> int:
        while id_ in by_id and by_id[id_].hidden:
            id_ = by_id[id_].parent
        return id_

    return [visible(id_) for id_ in (*named, *vague)]


def may_touch(revision: Revision, about: Collection[str]) -> bool:
    """Whether, going by its summary, the edit may have changed a statement about these ids."""
    return _names(revision, about) or not ABOUT_SOMETHING_ELSE.match(revision.comment)


def _names(revision: Revision, about: Collection[str]) -> bool:
    return any(id_ in about for id_ in re.findall(r"\b[PQ]\d+\b", revision.comment))


def _among(revisions: dict[int, Revision], ids: Sequence[int]) -> list[Revision]:
    return [revisions[id_] for id_ in dict.fromkeys(ids) if id_ in revisions and not revisions[id_].hidden]


def _within(revisions: Sequence[Revision], most_bytes: int) -> Sequence[Revision]:
    """The first revisions, as many as fit into `most_bytes`."""
    totals = accumulate(each.size for each in revisions)
    return revisions[: len([*takewhile(lambda total: total <= most_bytes, totals)])]


class Look(NamedTuple):
    """What the histories say of one proposal."""

    obstacle: Outcome | None
    clearance: Clearance | None = None
    """Given if there is a new one to remember."""


class RemovedBefore:
    """Keeps the bot from writing again what somebody once removed. It changes nothing in the store."""

    def __init__(self, reader: Reader, engine: Engine, settings: Settings) -> None:
        self._reader, self._engine, self._settings = reader, engine, settings
        self._history = History(reader, settings)

    def look(
        self, records: Sequence[Record], changes: Mapping[int, Change], entity: Json, merges: Merges
    ) -> dict[int, Look]:
        """By the records' ids. The histories of the items that were merged into this one count too."""
        if all(only_removes(record.proposal) for record in records):
            return {record.id: Look(None) for record in records}
        known, allowed_again = cleared(self._engine, records), reopened(self._engine, records)
        since = 0 if merges else min(each.revision for each in known.values())  # an earlier look may not know of them
        pasts = _pasts(self._history, entity, [changes[record.id] for record in records], merges, since)

        def look_at(record: Record) -> Look:
            removals = filter(None, (taken_back(changes[record.id], *each) for each in pasts))
            removal = min(removals, key=lambda each: isinstance(each, UndoneEarlier), default=None)
            if removal and not (isinstance(removal, UndoneEarlier) and record.id in allowed_again):
                return Look(removal)
            removal, far_gap = self._on_the_other_side(record, merges)
            if removal:
                return Look(removal)
            old = known[record.id]
            new = Clearance(entity["lastrevid"], old.gap or _gap(pasts) or far_gap)
            return Look(_doubt(record, new.gap, was_shown=bool(old.gap)), new if new != old else None)

        return {record.id: look_at(record) for record in records}

    def _on_the_other_side(self, record: Record, merges: Merges) -> tuple[Outcome | None, str]:
        """Where two statements are a pair, removing either is a no to both. Also gives any gap in that history."""
        proposal = record.proposal
        if not (proposal.task.about.is_paired and proposal.target):
            return None, ""
        turned = replace(proposal, subject=proposal.target, target=proposal.subject)
        change = change_for(replace(record, proposal=turned), self._settings)
        entity = with_present_ids(self._reader.entity(turned.subject.id), merges)
        if deleted_or_merged(entity, turned.subject.id) or change.traces(entity):
            return None, ""
        pasts = _pasts(History(self._reader, self._settings), entity, [change], merges)
        removal = next((it for each in pasts if isinstance(it := taken_back(change, *each), Reverted)), None)
        return removal and Reverted(f"on {turned.subject.id}, {removal.detail}"), _gap(pasts)


def _pasts(
    history: History, entity: Json, changes: Sequence[Change], merges: Merges, since: int = 0
) -> list[tuple[Json, Past]]:
    """The item and each that was merged into it, with its past."""
    about = {id_ for change in changes for id_ in (change.target, change.adds)}.union(merges)
    pasts = [(entity, history.past(entity, about, since)), *history.merged_in(entity, about, since)]
    present = partial(with_present_ids, merges=merges)
    return [(present(last), past._replace(versions=[*map(present, past.versions)])) for last, past in pasts]


def _gap(pasts: Sequence[tuple[Json, Past]]) -> str:
    return next((past.gap for _, past in pasts if past.gap), "")


def taken_back(change: Change, entity: Json, past: Past) -> Outcome | None:
    """Whether an earlier revision held such a change, and who removed it. A person's removal outweighs an undo."""
    present = change.traces(entity)
    last_held = [
        before["lastrevid"]
        for before, after in pairwise([*past.versions, entity])
        if change.traces(before) - change.traces(after) - present
    ]
    if by_others := set(last_held).difference(past.own_undos):
        return Reverted(f"{change.adds} was there in revision {max(by_others)}, and somebody removed it")
    if last_held:
        return UndoneEarlier(
            f"this account took it back after revision {last_held[-1]}; `borderbot reopen` allows it again"
        )
    return None


def _doubt(record: Record, gap: str, *, was_shown: bool) -> Outcome | None:
    """Send the proposal to review if the item's history could not be checked in full.

    That is not needed if a reviewer approved it after being told so, or chose themselves all that it adds.
    """
    answered = (record.correction and record.proposal.statement) or (record.is_reviewed and was_shown)
    return Doubted(gap) if gap and not answered else None
