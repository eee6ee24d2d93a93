"""One round over all that the bot has written. It asks for revision numbers, and downloads only what has changed."""

import logging
from collections.abc import Mapping

from msgspec.structs import replace

from bot.domain import removals
from bot.domain.places import Unavailable
from bot.domain.proposals import Proposal, State
from bot.domain.statement_json import Json, find_statement
from bot.domain.watch_notices import Happening, Notice
from bot.edits.checks.recent_reverts import stands
from bot.edits.checks.stop_and_talk_pages import note_messages
from bot.edits.saving.wikibase_requests import deleted_or_merged
from bot.settings import Settings
from bot.store.database import Engine
from bot.store.edits import Addition
from bot.store.policy import Policy
from bot.store.spot_checks import propose_removals
from bot.store.watch import Mark, Marks, can_propose, last_account, put_retractions
from bot.util.chunks import chunked
from bot.util.errors import UsageError
from bot.util.stopping import Stop, Stopped
from bot.watch.changed_articles import Sources, cited_quotes
from bot.watch.changed_statements import difference, last_change, own_reference, statement_fingerprint
from bot.wiki.api import NAMES_PER_REQUEST, Wiki
from bot.wiki.entities import read_entities
from bot.wiki.errors import LoginFailed
from bot.wiki.pages import saved_at

log = logging.getLogger(__name__)


class Round:
    def __init__(self, engine: Engine, settings: Settings, stop: Stop) -> None:
        self._engine, self._settings, self._stop, self._policy = engine, settings, stop, Policy.of(settings)
        self._wiki = Wiki(settings.wikis.wikibase, settings, stop)
        self._marks = Marks(engine, self._wiki.url)
        self._checked: list[Mark] = []
        self._notices: dict[int, Notice] = {}
        self._proposed: dict[tuple[str, int], Proposal | None] = {}

    def run(self) -> None:
        """What it finds is stored as it goes, so a round that fails or is stopped loses nothing."""
        if account := self._log_in() or self._last_account():
            note_messages(self._engine, self._wiki, account, self._settings)
        for additions in self._marks.unmarked():
            self._marks.add([self._first_mark(each) for each in additions])
        self._check_items()
        sources = Sources(self._settings, self._stop)
        for site in sources.sites:
            self._check_articles(sources, site)
        propose_removals(self._engine, self._policy)

    def _log_in(self) -> str | None:
        """The account's name. With the bot flag, a request may name ten times as many items. It works without."""
        try:
            return str(self._wiki.log_in()["name"])
        except (UsageError, LoginFailed) as error:
            log.info("Reading without a login: %s", error)
            return None

    def _last_account(self) -> str | None:
        with self._engine.connect() as connection:
            return last_account(connection, self._wiki.url)

    def _first_mark(self, addition: Addition) -> Mark:
        record, edit, step = addition
        quotes = cited_quotes(record.proposal, record.directions, step) if step.adds_a_claim else ()
        cited = (quotes[0].site, quotes[0].title, quotes[0].revision) if quotes else ("", "", 0)
        return Mark(
            record.id,
            edit.id,
            self._wiki.url,
            edit.item,
            edit.revision,
            statement_fingerprint(step.after),
            True,
            *cited,
        )

    def _check_items(self) -> None:
        limit, checked = self._settings.limits.entity, self._marks.items()
        changed = []
        for id_, info in read_entities(self._wiki, checked, limit, props="info"):
            self._end_if_stopped()
            if isinstance(info, dict) and _has_changed(info, checked[id_]):
                changed.append(id_)
        for some in chunked(changed, NAMES_PER_REQUEST):
            marked = self._marks.on_items(some)
            for id_, entity in read_entities(self._wiki, some, limit, props="info|claims"):
                if isinstance(entity, Unavailable):
                    log.warning("%s is not checked: %s", id_, entity.detail)
                    continue
                for mark, addition in marked:
                    if mark.item == id_ and _has_changed(entity, mark.item_revision):
                        self._check_statement(mark, addition, entity)
            self._store()

    def _check_statement(self, mark: Mark, addition: Addition, entity: Json) -> None:
        record, edit, step = addition
        new = mark._replace(item_revision=entity.get("lastrevid", 0))
        notice = Notice(Happening.CHANGE, mark.item, claim=record.claim)
        is_reverted = "missing" not in entity and not stands(step, mark.item, entity)
        if gone := deleted_or_merged(entity, mark.item):
            new = new._replace(statement=f"{gone.name} {is_reverted}", is_own=False)
            notice = replace(notice, detail=gone.detail + ", where it is gone" * is_reverted)
        else:
            statement = find_statement(entity, step.statement)
            words, says_otherwise = difference(step, statement, self._settings.ids)
            is_own = not (is_reverted or says_otherwise or record.state is State.REVERTED)
            new = new._replace(statement=statement_fingerprint(statement), is_own=is_own)
            notice = replace(notice, detail=words)
            if new.statement != mark.statement and words:
                notice = _made_by(notice, last_change(self._wiki, entity, step.statement, mark.item_revision))
            reference = own_reference(step, statement) if says_otherwise else None
            if reference and new.statement != mark.statement:
                why = removals.MISLEADING_REFERENCE._replace(detail=words)
                notice = self._propose(addition, notice, removals.removal(_as_written(addition), reference, why))
        if new.statement != mark.statement:
            if not (new.is_own and mark.is_own):
                self._proposed.setdefault((mark.item, record.id), None)
                new = new._replace(article_revision=-1)  # if it becomes the bot's again, its source is checked anew
            is_news = is_reverted and (mark.is_own or record.state is not State.REVERTED)
            if notice.detail and (is_news or notice.user != edit.account):
                self._notices[record.id] = replace(notice, what=Happening.REVERT) if is_news else notice
        self._checked.append(new)

    def _check_articles(self, sources: Sources, site: str) -> None:
        checked = self._marks.articles(site)
        latest = sources.latest_revisions(site, checked)
        for titles in chunked((title for title in checked if latest[title] != checked[title]), NAMES_PER_REQUEST):
            sources.fetch(site, titles)
            for mark, addition in self._marks.citing(site, titles):
                if mark.article_revision != latest[mark.title]:
                    self._check_source(sources, addition)
                    self._checked.append(mark._replace(article_revision=latest[mark.title]))
            self._store()

    def _check_source(self, sources: Sources, addition: Addition) -> None:
        record, edit, step = addition
        quotes, written = cited_quotes(record.proposal, record.directions, step), _as_written(addition)
        self._proposed[edit.item, record.id] = None
        if lost := sources.lost(written, quotes):
            why, quote = lost.reason, quotes[0]
            notice = Notice(Happening.SOURCE, quote.title, str(why), record.claim, quote.site, lost.revision)
            corrections = [removals.correction(written, step, why, lost.instead)] if lost.instead else []
            removal = removals.removal(written, step, why)
            self._notices[record.id] = self._propose(addition, notice, *corrections, removal)

    def _propose(self, addition: Addition, notice: Notice, *choices: Proposal) -> Notice:
        """Queue the first of the choices that has not been settled for this border before."""
        chosen = next((each for each in choices if can_propose(self._engine, self._wiki.url, each)), None)
        self._proposed[addition.edit.item, addition.record.id] = chosen
        return replace(notice, proposed=chosen.claim()) if chosen else notice

    def _store(self) -> None:
        """The marks go last, so that after a crash the same is found again."""
        put_retractions(self._engine, self._policy, self._proposed)
        self._marks.advance(self._checked, self._notices)
        self._checked, self._notices, self._proposed = [], {}, {}
        self._end_if_stopped()

    def _end_if_stopped(self) -> None:
        if self._stop:
            raise Stopped


def _has_changed(entity: Mapping[str, int], checked: int) -> bool:
    """A lagging replica may answer with an older revision."""
    return bool(checked) if "missing" in entity else entity["lastrevid"] > checked


def _as_written(addition: Addition) -> Proposal:
    return replace(addition.record.proposal, directions=addition.record.directions)


def _made_by(notice: Notice, revision: Json) -> Notice:
    who = {"user": revision.get("user", ""), "summary": revision.get("comment", "")}
    return replace(notice, revision=revision.get("revid", 0), at=saved_at(revision), **who)
