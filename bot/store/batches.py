"""How jobs that edit share a wiki: each item is leased to one of them, and they take turns to keep the pace."""

import logging
import os
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any, Self

import sqlalchemy as sa

from bot.settings.editing import Editing
from bot.store.database import writing
from bot.store.schema import batches, leases, now, paces

log = logging.getLogger(__name__)

MOST_BORROWED = 5
"""Turns that repairs may take ahead of time. A last edit that lies further ahead is not waited for."""
CLOCKS_DIFFER_BY = timedelta(seconds=2)


class Batch:
    """The edits of one `apply` or `undo`. Inside its `with` block it keeps renewing its leases."""

    def __init__(self, engine: sa.Engine, wiki: str, editing: Editing, undoes: str | None = None) -> None:
        self.engine, self.wiki, self.editing, self.undoes = engine, wiki, editing, undoes
        self.id = secrets.token_hex(6)
        self.ending = "failed"
        self._lease, self._interval = timedelta(seconds=editing.lease), timedelta(minutes=1 / editing.per_minute)
        self._over = threading.Event()
        self._heart = threading.Thread(target=self._beat, daemon=True)

    def __enter__(self) -> Self:
        with suppress(sa.exc.IntegrityError), writing(self.engine) as connection:
            connection.execute(paces.insert().values(wiki=self.wiki))
        row = {"id": self.id, "wiki": self.wiki, "undoes": self.undoes, "host": socket.gethostname()}
        with writing(self.engine) as connection:
            times = {"started": now(), "alive_until": now() + self._lease}
            connection.execute(batches.insert().values(**row, **times, pid=os.getpid()))
        self._heart.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._over.set()
        with self.locked() as connection:
            connection.execute(leases.delete().filter_by(batch_id=self.id))
            connection.execute(batches.update().filter_by(id=self.id).values(ending=self.ending))

    @contextmanager
    def locked(self) -> Iterator[sa.Connection]:
        """A transaction that no other applier of this wiki runs beside."""
        with writing(self.engine) as connection:
            connection.execute(sa.select(paces).filter_by(wiki=self.wiki).with_for_update())
            yield connection

    def claim(self, item: str) -> bool:
        """Take the lease on an item, and give up any other. False if a living batch has it."""
        with self.locked() as connection:
            holder = self._holder(connection, item)
            if holder and holder.id != self.id and is_alive(holder):
                return False
            replaced = (leases.c.item == item) | (leases.c.batch_id == self.id)
            connection.execute(leases.delete().filter_by(wiki=self.wiki).where(replaced))
            connection.execute(leases.insert().values(wiki=self.wiki, item=item, batch_id=self.id))
        return True

    def holds(self, connection: sa.Connection, item: str) -> bool:
        holder = self._holder(connection, item)
        return holder is not None and holder.id == self.id

    def seconds_to_turn(self) -> float:
        with self.engine.connect() as connection:
            last = connection.scalar(sa.select(paces.c.last_edit).filter_by(wiki=self.wiki))
        if last and last > now() + MOST_BORROWED * self._interval + CLOCKS_DIFFER_BY:
            log.warning("The last edit is dated %s UTC, in the future. Some job's clock is wrong", f"{last:%F %R}")
            with self.locked() as connection:
                connection.execute(paces.update().filter_by(wiki=self.wiki).values(last_edit=(last := now())))
        return max(0.0, (last + self._interval - now()).total_seconds()) if last else 0.0

    def take_turn(self, connection: sa.Connection, *, urgent: bool = False) -> bool:
        """False if it is too early for an edit. An urgent one goes ahead, and the next waits that much longer."""
        at, last = now(), connection.scalar(sa.select(paces.c.last_edit).filter_by(wiki=self.wiki))
        turn = max(at, last + self._interval) if last else at
        if turn > at and not urgent:
            return False
        connection.execute(paces.update().filter_by(wiki=self.wiki).values(last_edit=turn))
        return True

    def end_turn(self, connection: sa.Connection) -> None:
        """Count the interval from the reply, since the wiki may have saved the edit as late as that."""
        earlier = paces.update().filter_by(wiki=self.wiki).where(paces.c.last_edit < now())
        connection.execute(earlier.values(last_edit=now()))

    def _holder(self, connection: sa.Connection, item: str) -> sa.Row[Any] | None:
        query = sa.select(batches).join(leases).where(leases.c.wiki == self.wiki, leases.c.item == item)
        return connection.execute(query).first()

    def _beat(self) -> None:
        while not self._over.wait(self._lease.total_seconds() / 4):
            with suppress(sa.exc.OperationalError), writing(self.engine) as connection:
                connection.execute(batches.update().filter_by(id=self.id).values(alive_until=now() + self._lease))


def find_batch(engine: sa.Engine, batch_id: str) -> sa.Row[Any] | None:
    with engine.connect() as connection:
        return connection.execute(sa.select(batches).filter_by(id=batch_id)).first()


def is_alive(batch: sa.Row[Any]) -> bool:
    """Whether the batch is still running.

    A crash shows at once on this host, and on another when its lease runs out.
    """
    return batch.ending is None and batch.alive_until >= now() and not has_died(batch)


def has_died(job: sa.Row[Any]) -> bool:
    """Whether the process of a batch or run is known to be gone, which it can be only on this host."""
    if os.name == "posix" and job.host == socket.gethostname():
        try:
            with suppress(PermissionError):
                os.kill(job.pid, 0)  # signal 0 only asks
        except ProcessLookupError:
            return True
    return False
