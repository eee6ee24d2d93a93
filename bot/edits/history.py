"""What an item's statements used to be, as far as a bounded look at its history can tell."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, islice, takewhile

from bot.domain.statements import Json, statements_of
from bot.edits import summary
from bot.edits.changes import Past
from bot.edits.repository import Repository, Revision
from bot.settings import Settings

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


class History:
    """Reads the old revisions of items. It keeps those of the last item, since an attempt may have to be repeated."""

    def __init__(self, repository: Repository, settings: Settings) -> None:
        self._repository, self._settings, self._most_bytes = repository, settings, settings.editing.history_bytes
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

        for old in self._repository.contents(chosen - self._read.keys()):
            claims = {each: statements_of(old, each) for each in self._properties}
            self._read[old["lastrevid"]] = {"lastrevid": old["lastrevid"], "claims": claims}

        versions = [self._read[id_] for id_ in sorted(earlier.keys() & self._read.keys())]
        own = (each for each in revisions if each.user == self._repository.account)
        past = Past(versions, {each.parent for each in own if summary.is_undo(each.comment)})
        if any(each.hidden and may_touch(each, about) for each in unseen):
            return past._replace(gap=HIDDEN)
        is_complete = len(revisions) < MOST_LISTED and all(each.id in self._read for each in needed)
        return past if is_complete else past._replace(gap=TOO_LONG)

    def merged_in(self, entity: Json, about: Collection[str], since: int = 0) -> Iterator[tuple[Json, Past]]:
        """Each item that was merged into this one after revision `since`, as it was just before, with its past."""
        pages = [entity["pageid"]] if since < entity["lastrevid"] else []
        for page in pages:
            for merged in sorted(set(self._repository.redirects_to(page)).difference(pages)):
                pages.append(merged)
                history = History(self._repository, self._settings)
                revisions = history._list(merged, 0)
                last = next((each for each in revisions if not MERGING.match(each.comment)), None)
                if last and revisions[0].id > since:
                    old = next(self._repository.contents([last.id]), None)
                    yield (old, history.past(old | {"pageid": merged}, about)) if old else ({}, Past([], gap=HIDDEN))

    def _list(self, page: int, since: int) -> list[Revision]:
        """Newest first. For the same item again it asks only for what is new."""
        if self._start != (page, since):
            self._start, self._listed, self._read = (page, since), [], {}
        newest = self._listed[0].id if self._listed else since
        self._listed = [*islice(self._repository.revisions(page, newest or None), MOST_LISTED), *self._listed[1:]]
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
