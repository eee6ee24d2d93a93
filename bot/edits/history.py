"""What an item's statements used to be."""

import re
from collections.abc import Collection, Sequence
from itertools import accumulate

from bot.domain.statements import Json, statements_of
from bot.domain.vocabulary import Vocabulary
from bot.edits.repository import Repository, Revision

RECENT_BYTES = 4 * 2**20
ABOUT_SOMETHING_ELSE = re.compile(
    r"/\* (wbset(label|description|aliases|sitelink)|clientsitelink|wbeditentity-update-languages(?!-and-other)"
    r"|wb(set|create|remove)(claim|qualifier|reference)[^*]*\*/ \[\[Property:)"
)
"""A summary that the wiki itself wrote, and that names all that the edit touched."""


class History:
    """Keeps what it has read of the last item, since an attempt may have to be repeated."""

    def __init__(self, repository: Repository, ids: Vocabulary) -> None:
        self._repository, self._properties = repository, (ids.shares_border, ids.located_in)
        self._page = 0
        self._read: dict[int, Json] = {}

    def earlier(self, entity: Json, about: Collection[str], since: int | None = None) -> list[Json]:
        """The revisions of an entity, from `since` on, in which statements about these ids may have differed."""
        if entity["pageid"] != self._page:
            self._page, self._read = entity["pageid"], {}
        revisions = [each for each in self._repository.revisions(self._page, since) if each.id <= entity["lastrevid"]]
        chosen = {id_ for id_ in telling(revisions, about) if (since or 1) <= id_ < entity["lastrevid"]}
        for old in self._repository.contents(chosen - self._read.keys()):
            claims = {each: statements_of(old, each) for each in self._properties}
            self._read[old["lastrevid"]] = {"lastrevid": old["lastrevid"], "claims": claims}
        return [self._read[id_] for id_ in sorted(chosen) if id_ in self._read]


def telling(revisions: Sequence[Revision], about: Collection[str]) -> set[int]:
    """Which revisions to read. All of a country's would be gigabytes; most places fit into `RECENT_BYTES` whole.

    Beyond those, it takes both sides of each edit that names one of the ids, or removed something without saying what.
    """
    sizes = {each.id: each.size for each in revisions}
    chosen = {id_ for id_, total in zip(sizes, accumulate(sizes.values()), strict=True) if total <= RECENT_BYTES}
    named = re.compile(rf"\b({'|'.join(about)})\b")
    for each in revisions:
        shrank = each.size < sizes.get(each.parent, 0)
        if named.search(each.comment) or (shrank and not ABOUT_SOMETHING_ELSE.match(each.comment)):
            chosen |= {each.id, each.parent}
    return chosen
