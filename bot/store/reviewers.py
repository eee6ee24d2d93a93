"""Who is logged in to the review page, and who is barred from it."""

import hashlib
import secrets
from datetime import timedelta
from typing import NamedTuple

import sqlalchemy as sa

from bot.domain.decisions import SENT, not_taken_back
from bot.domain.proposals import State
from bot.store.borders import RECORDS, Record, fetch, lock
from bot.store.database import writing
from bot.store.decisions import approvals, lock_reviewer, withdraw
from bot.store.schema import decisions, logins, now, proposals, reviewers

LOGIN_LASTS = timedelta(hours=4)
"""As long as Wikimedia's access tokens. Groups and blocks are read again at the next login."""


class LoggedInUser(NamedTuple):
    name: str
    refusal: str
    """Why it may not decide; empty if it may."""


def log_in(engine: sa.Engine, account: LoggedInUser) -> str:
    """Returns the key for the cookie."""
    key = secrets.token_urlsafe()
    with writing(engine) as connection:
        connection.execute(logins.delete().where(logins.c.until < now()))
        connection.execute(logins.insert().values(digest=_hashed(key), until=now() + LOGIN_LASTS, **account._asdict()))
    return key


def account_of(connection: sa.Connection, key: str) -> LoggedInUser | None:
    query = sa.select(logins).filter_by(digest=_hashed(key)).where(logins.c.until > now())
    row = connection.execute(query).first()
    return LoggedInUser(row.name, row.refusal) if row else None


def log_out(engine: sa.Engine, key: str) -> None:
    """The cookie holds only the key, so this ends the login for every copy of it."""
    with writing(engine) as connection:
        connection.execute(logins.delete().filter_by(digest=_hashed(key)))


def bar(engine: sa.Engine, name: str, actor: str, *, rejections: bool = False) -> list[Record]:
    """Bar a reviewer and withdraw their approvals, and their rejections if asked. Returns the unwritten records."""
    theirs = proposals.c.id.in_(sa.select(decisions.c.proposal_id).filter_by(reviewer=name))
    withdrawn = []
    with writing(engine) as connection:
        lock_reviewer(connection, name)
        connection.execute(reviewers.update().filter_by(name=name).values(barred=now()))
        for record in lock(connection, theirs):
            own = [each for each in not_taken_back(record.decisions) if each.reviewer == name]
            if made := own if rejections else approvals(record, name):
                withdraw(connection, record, made, actor, f"decision withdrawn: {name} is barred")
                withdrawn += [record] * (record.state not in SENT)
    return withdrawn


def unbar(engine: sa.Engine, name: str) -> bool:
    """False if the reviewer was not barred."""
    barred = reviewers.update().where(reviewers.c.name == name, reviewers.c.barred.is_not(None))
    with writing(engine) as connection:
        return bool(connection.execute(barred.values(barred=None)).rowcount)


def is_barred(connection: sa.Connection, name: str) -> bool:
    return connection.scalar(sa.select(reviewers.c.barred).filter_by(name=name)) is not None


def known_reviewers(engine: sa.Engine) -> list[str]:
    """Everyone who has sent a decision or has been barred."""
    with engine.connect() as connection:
        return list(connection.scalars(sa.select(reviewers.c.name)))


def being_written(engine: sa.Engine, name: str) -> list[Record]:
    """Their approvals whose edit has been sent, and may or may not be saved."""
    with engine.connect() as connection:
        return fetch(connection, RECORDS.where(proposals.c.reviewer == name, proposals.c.state == State.WRITING))


def _hashed(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
