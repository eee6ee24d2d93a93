"""Deleting old logs and runs, as the setting `keep_days` asks."""

import logging
import time
from contextlib import suppress
from datetime import timedelta

from bot.settings import Settings
from bot.store.database import Engine, now
from bot.store.runs import prune_runs

LOG_NAME = f"{'[0-9]' * 8}-{'[0-9]' * 6}-*-{'[0-9a-f]' * 6}.jsonl"
"""Matches the names that `new_log` makes. A log that the user named is never deleted."""


def prune(engine: Engine, settings: Settings) -> None:
    if settings.keep_days is None:
        return
    age = timedelta(days=settings.keep_days)
    oldest = time.time() - age.total_seconds()
    logs = 0
    for path in settings.folder("logs").glob(LOG_NAME):
        with suppress(FileNotFoundError):  # another job was quicker
            if path.stat().st_mtime < oldest:
                path.unlink()
                logs += 1
    if (runs := prune_runs(engine, now() - age)) or logs:
        logging.getLogger(__name__).info("Deleted as older than keep_days: %d logs, %d runs", logs, runs)
