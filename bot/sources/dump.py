"""Candidates from Wikidata's JSON dump, streamed. Like query results, they are then read from the live wiki."""

import logging
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO

import msgspec

from bot.domain.entity_json import decode_entity, parse_item
from bot.domain.places import Item
from bot.settings import Settings
from bot.sources.base import Wanted
from bot.sources.candidate_conditions import PART_OF_SITE, Selection
from bot.util.errors import UsageError
from bot.util.input_files import open_dump
from bot.util.stopping import Stop, Stopped

log = logging.getLogger(__name__)

FIRST_ID = re.compile(rb'"id": ?"(Q[0-9]+)"')


def candidates_in_dump(path: Path, wanted: Wanted, settings: Settings, stop: Stop) -> Iterator[str]:
    ids = settings.ids
    marks = {
        Wanted.ANY_BORDERS: ids.shares_border,
        Wanted.BORDERS_WITHOUT_DIRECTION: ids.shares_border,
        Wanted.PLACES: ids.shares_border,
        Wanted.BORDERS_WITH_DIRECTION: ids.direction,
        Wanted.PLACES_WITHOUT_PARENT: PART_OF_SITE,
    }
    selection, found = Selection(wanted, settings), False
    mark = f'"{marks[wanted]}"'.encode()  # few lines hold it, and only those are parsed
    for number, line in _entity_lines(path, settings.limits.line):
        if stop:
            raise Stopped
        if mark not in line:
            continue
        try:
            entity = decode_entity(line, ids)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise UsageError(f"{path}, line {number}: {error}") from None
        if entity.get("type", "item") != "item":
            continue
        item = parse_item(entity, ids)
        if not isinstance(item, Item):
            log.warning("%s, line %d: left out: %s", path, number, item.detail or item.why)
        elif not selection.why_not(item, {}):
            found = True
            yield item.id
    if not found:
        log.warning("The scope is empty: no item in %s that has %s is one to look at.", path, marks[wanted])


def _entity_lines(path: Path, limit: int) -> Iterator[tuple[int, bytes]]:
    """A dump is one array with an entity a line; the array's brackets and commas may be absent."""
    in_array, number = False, 0
    with open_dump(path) as file:
        for number, line in enumerate(iter(partial(file.readline, limit + 1), b""), 1):
            if len(line) > limit:
                name = found[1].decode() if (found := FIRST_ID.search(line)) else "an entity"
                log.warning("%s, line %d: %s is left out: over the limit of %d bytes", path, number, name, limit)
                _skip_rest(file, line)
            elif (line := line.removeprefix(b"\xef\xbb\xbf").rstrip(b", \r\n")) in (b"[", b"]"):
                in_array = line == b"["
            elif line.startswith(b"{") and line.endswith(b"}"):
                yield number, line
            elif line:
                raise UsageError(f"{path}, line {number}: expected one entity in JSON, as in Wikidata's dumps")
    if in_array or not number:
        raise UsageError(f"{path}: the dump ends early, after line {number}")


def _skip_rest(file: IO[bytes], piece: bytes) -> None:
    while piece and not piece.endswith(b"\n"):
        piece = file.readline(2**20)
