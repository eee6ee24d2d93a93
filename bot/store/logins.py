"""Who is logged in to the review page. The cookie holds only a key, so ending a login here ends it for every copy."""

import hashlib
import secrets
from datetime import timedelta
from typing import NamedTuple

import sqlalchemy as sa

from bot.store.database import writing
from bot.store.schema import logins, now

LASTS = timedelta(hours=4)
"""As long as Wikimedia's access tokens. Groups and blocks are read again at the next login."""


class LoggedInUser(NamedTuple):
    name: str
    refusal: str
    """Why it may not decide; empty if it may."""


def begin(engine: sa.Engine, account: LoggedInUser) -> str:
    """Returns the key for the cookie."""
    key = secrets.token_urlsafe()
    with writing(engine) as connection:
        connection.execute(logins.delete().where(logins.c.until < now()))
        connection.execute(logins.insert().values(digest=_digest(key), until=now() + LASTS, **account._asdict()))
    return key


def account_of(connection: sa.Connection, key: str) -> LoggedInUser | None:
    query = sa.select(logins).filter_by(digest=_digest(key)).where(logins.c.until > now())
    row = connection.execute(query).first()
    return LoggedInUser(row.name, row.refusal) if row else None


def end(engine: sa.Engine, key: str) -> None:
    with writing(engine) as connection:
        connection.execute(logins.delete().filter_by(digest=_digest(key)))


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
