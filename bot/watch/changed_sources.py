"""What to propose where a cited article or the neighbour's statement has changed."""

from bot.domain import removals
from bot.domain.watch_notices import Happening, Notice
from bot.edits.checks.lost_sources import NEIGHBOUR_CHANGED, Sources
from bot.store.edits import Addition
from bot.store.watch import open_removals
from bot.util.chunks import chunked
from bot.watch.progress import Progress
from bot.wiki.api import NAMES_PER_REQUEST


def check_sources(progress: Progress, sources: Sources) -> None:
    _check_neighbours(progress, sources)
    for site in sources.sites:
        _check_articles(progress, sources, site)


def _check_neighbours(progress: Progress, sources: Sources) -> None:
    """The article is read too only where the neighbour is in order again, since a removal may still be due."""
    with progress.engine.connect() as connection:
        waiting = open_removals(connection, progress.wiki.url)
    was_lost = {it.retracts.proposal for it in waiting if it.retracts and it.doubts[0].kind == NEIGHBOUR_CHANGED.kind}
    latest = progress.changed_items(progress.marks.neighbours())
    for some in chunked(latest, NAMES_PER_REQUEST):
        due = [each for each in progress.marks.beside(some) if each[0].neighbour_revision != latest[each[0].neighbour]]
        sources.fetch_neighbours(addition for _, addition in due)
        for mark, addition in due:
            if mark.proposal_id in was_lost or sources.lost_statement(addition):
                _check(progress, sources, addition)
            progress.checked.append(mark._replace(neighbour_revision=latest[mark.neighbour]))
        progress.store()


def _check_articles(progress: Progress, sources: Sources, site: str) -> None:
    checked = progress.marks.articles(site)
    latest = sources.latest_revisions(site, checked)
    for titles in chunked((title for title in checked if latest[title] != checked[title]), NAMES_PER_REQUEST):
        due = [
            each for each in progress.marks.citing(site, titles) if each[0].article_revision != latest[each[0].title]
        ]
        sources.fetch_articles(site, titles)
        sources.fetch_neighbours(addition for _, addition in due)
        for mark, addition in due:
            _check(progress, sources, addition)
            progress.checked.append(mark._replace(article_revision=latest[mark.title]))
        progress.store()


def _check(progress: Progress, sources: Sources, addition: Addition) -> None:
    """A new statement is removed whole and never corrected, since a correction would leave it to nobody to undo."""
    (record, edit, step), written = addition, addition.written
    progress.proposed[edit.item, record.id] = None
    if lost := sources.lost(addition):
        notice = Notice(Happening.SOURCE, lost.page, str(lost.reason), record.claim, lost.site, lost.revision)
        choices = [removals.removal(written, step, lost.reason)]
        if lost.instead and step.before:
            choices.insert(0, removals.correction(written, step, lost.reason, lost.instead))
        progress.notices[record.id] = progress.propose(addition, notice, *choices)
