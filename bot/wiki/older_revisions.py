"""The revision of a page that has stood: the last one before the age rule's cutoff that was not reverted."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from msgspec.structs import replace

from bot.domain.age_rule import AgeRule
from bot.domain.places import Absence, Article, Unavailable
from bot.domain.statement_json import Json
from bot.wiki.api import Value, Wiki
from bot.wiki.pages import revision_as_article, revisions_in, saved_at, text_of

REVERTED = "mw-reverted"
MOST_REVERTED = 16
"""How many reverted revisions in a row are passed over. MediaWiki tags up to 15 at a time."""
MOST_LISTED = 2000
FEWEST_TOGETHER = 3
"""With fewer pages than this, a request for their previous revisions is unlikely to save one."""
CONTENT: dict[str, Value] = {"prop": "revisions", "rvprop": "ids|timestamp|tags|content", "rvslots": "main"}


def read_settled(
    wiki: Wiki, latest: Iterable[tuple[str, Article]], rule: AgeRule, limit: int
) -> Iterator[tuple[str, Article | Unavailable]]:
    """For each name and latest revision, the revision that has stood. A page that had none yet is missing.

    The wiki finds a revision by its time for one page only, but gives revisions by their ids for many. Most pages are
    seldom edited, so all go back a revision at a time while that saves requests. The rest take a request each.
    """
    young: dict[str, Article] = {}
    for name, page in latest:
        if rule.is_young(page.timestamp):
            young[name] = replace(page, text="")
        else:
            yield name, page
    previous = {name: page.parent for name, page in young.items() if page.parent}
    while len(previous) >= FEWEST_TOGETHER:
        asked, previous, waiting = previous, {}, len(young)
        for name, revision in _revisions(wiki, asked):
            if _has_stood(revision, rule):
                page = young.pop(name)
                yield name, revision_as_article(page.site, page.title, page.item, revision, limit)
            elif revision["parentid"]:
                previous[name] = revision["parentid"]
        if waiting - len(young) <= 1:
            break
    for name, page in young.items():
        yield name, _at_cutoff(wiki, page, rule, limit) if page.parent else Unavailable(Absence.MISSING)


def revision_at_cutoff(wiki: Wiki, title: str, rule: AgeRule) -> Json | None:
    """One page's revision that has stood, with its text."""
    older = wiki.query(titles=title, rvstart=f"{rule.cutoff:%Y-%m-%dT%H:%M:%SZ}", rvlimit=1, **CONTENT)
    return next((each for each in islice(revisions_in(older), MOST_REVERTED) if _has_stood(each, rule)), None)


def was_reverted(wiki: Wiki, title: str, revision: int) -> bool:
    """Whether a later edit brought back a text from before this revision.

    The tag says so too, but on a wiki with patrolling it comes only once the revert is patrolled.
    """
    history = revisions_in(wiki.query(titles=title, prop="revisions", rvprop="ids|sha1|tags", rvlimit="max"))
    later: set[str | None] = set()
    for each in islice(history, MOST_LISTED):
        if each["revid"] == revision:
            earlier = {old.get("sha1") for old in islice(history, MOST_REVERTED)} - {each.get("sha1"), None}
            return REVERTED in each.get("tags", ()) or bool(later & earlier)
        later.add(each.get("sha1"))
    return False


def _revisions(wiki: Wiki, ids: Mapping[str, int]) -> Iterator[tuple[str, Json]]:
    for names in wiki.in_batches(ids, CONTENT):
        for revision in revisions_in(wiki.query(revids={str(ids[name]) for name in names}, **CONTENT)):
            yield from ((name, revision) for name in names if ids[name] == revision["revid"])


def _at_cutoff(wiki: Wiki, page: Article, rule: AgeRule, limit: int) -> Article | Unavailable:
    if revision := revision_at_cutoff(wiki, page.title, rule):
        return revision_as_article(page.site, page.title, page.item, revision, limit)
    return Unavailable(Absence.MISSING)


def _has_stood(revision: Json, rule: AgeRule) -> bool:
    is_hidden = text_of(revision) is None
    return not (rule.is_young(saved_at(revision)) or REVERTED in revision.get("tags", ()) or is_hidden)
