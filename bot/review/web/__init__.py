"""The web application around the pages, and the site that each request works with."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from flask import current_app

from bot.domain.compass import Direction
from bot.review.card_data import Card, card_of
from bot.settings import Settings
from bot.store.borders import Record
from bot.store.database import Engine
from bot.store.queue import Queue
from bot.store.write_policy import Policy


@dataclass(frozen=True)
class Site:
    settings: Settings
    engine: Engine
    public: bool
    """Whether people log in. If not, it serves its own machine only, and the visitor is the operator."""

    @cached_property
    def policy(self) -> Policy:
        return Policy.of(self.settings)

    def card(self, record: Record, heading: tuple[Direction, ...] | None = None) -> Card:
        return card_of(record, self.settings, heading, self.policy)


def site() -> Site:
    found: Site = current_app.extensions["borderbot"]
    return found


@contextmanager
def open_queue() -> Iterator[Queue]:
    with site().engine.connect() as connection:
        yield Queue(connection, site().policy)
