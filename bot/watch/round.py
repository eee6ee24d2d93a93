"""One round over all that the bot has written. It asks for revision numbers, and downloads only what has changed."""

import logging

from bot.edits.checks.lost_sources import Sources, cited_quotes, neighbour_behind
from bot.edits.checks.stop_and_talk_pages import note_messages
from bot.settings import Settings
from bot.store.database import Engine
from bot.store.edits import Addition
from bot.store.spot_checks import propose_removals
from bot.store.watch import Mark, additions_with, last_account, open_removals
from bot.util.errors import UsageError
from bot.util.stopping import Stop
from bot.watch.changed_sources import check_sources
from bot.watch.changed_statements import check_statements, statement_fingerprint
from bot.watch.progress import Progress
from bot.wiki.errors import LoginFailed

log = logging.getLogger(__name__)


class Round:
    def __init__(self, engine: Engine, settings: Settings, stop: Stop) -> None:
        self._engine, self._settings, self._stop = engine, settings, stop
        self._progress = Progress(engine, settings, stop)
        self._wiki = self._progress.wiki

    def run(self) -> None:
        progress = self._progress
        if account := self._log_in() or self._last_account():
            note_messages(self._engine, self._wiki, account, self._settings)
        for additions in progress.marks.unmarked():
            progress.marks.add([self._first_mark(each) for each in additions])
        self._withdraw_what_was_undone()
        check_statements(progress)
        check_sources(progress, Sources(self._engine, self._settings, self._stop))
        propose_removals(self._engine, progress.policy)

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
        (record, edit, step), quotes = addition, cited_quotes(addition)
        statement = edit.item, edit.revision, statement_fingerprint(step.after), True
        article = (quotes[0].site, quotes[0].title, quotes[0].revision) if quotes else ("", "", 0)
        return Mark(record.id, edit.id, self._wiki.url, *statement, *article, neighbour_behind(addition.written), 0)

    def _withdraw_what_was_undone(self) -> None:
        """Nothing is left to remove or correct there."""
        with self._engine.connect() as connection:
            waiting = open_removals(connection, self._wiki.url)
            items = {each.retracts.proposal: each.subject.id for each in waiting if each.retracts}
            standing = additions_with(connection, items)
        self._progress.proposed = {(item, id_): None for id_, item in items.items() if id_ not in standing}
        self._progress.store()
