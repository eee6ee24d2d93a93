"""What stops the edits that nobody has reviewed. `apply`, `watch` and the QuickStatements export ask here."""

import sqlalchemy as sa

from bot.domain.tasks import TaskName
from bot.domain.watch_notices import Happening
from bot.settings import Settings
from bot.store.spot_checks import recent_rate
from bot.store.watch import untold

NEW_MESSAGE = "the bot's talk page has a new message. Answer it, then run `borderbot acknowledge`"


def pauses(connection: sa.Connection, settings: Settings, task: TaskName) -> list[str]:
    """Why this task may make no unreviewed edit now, if so."""
    has_message = untold(connection, settings.wikis.wikibase, Happening.MESSAGE)
    return [*filter(None, (NEW_MESSAGE if has_message else "", too_many_errors(connection, settings, task)))]


def too_many_errors(connection: sa.Connection, settings: Settings, task: TaskName) -> str:
    found, limit = recent_rate(connection, settings.wikis.wikibase, task), settings.editing.max_error_rate
    if found.rate <= limit:
        return ""
    return (
        f"the spot check of the task {task} found {found}, which is over editing.max_error_rate ({limit * 100:g}%). "
        "Mend the cause, then draw and judge more with `borderbot spot-check`"
    )
