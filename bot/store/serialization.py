"""Values as the columns hold them: JSON, and proposals as compressed JSON."""

import zlib
from collections.abc import Callable
from typing import TypeVar
from weakref import WeakValueDictionary

import msgspec

from bot.domain.compass import Direction
from bot.domain.places import Place
from bot.domain.proposals import Proposal
from bot.store.database import Damaged

T = TypeVar("T")

_COMMON_TEXT = (
    b'"gaps":[{"lack":"named as a neighbour, but no statement says so","place":{"id":"Q"has no statement back"'
    b'"skipped":["has a direction already","",null],"skipped":["no article","",null],"doubts":[["'
    b'{"kind":"statement","statement":"Q","imported":false,"stance":"contradicts"},"stance":"silent"'
    b'"survey":{"basis":"shapes","neighbour":[],"border":[],"stretches":[],"origin":[],"along":[[,"outline":[[['
    b'northeast"],southeast"],southwest"],northwest"],"confidence":0.999,"evidence":[{"kind":"sentence",'
    b'"site":"enwiki","title":"","revision":1,"sentence":"","spans":[{"start":1,"end":1,"kind":"place"},{"start":1,'
    b'"end":1,"kind":"direction"}],"side":"subject","section":"Geography","wording":"borders","directions":["north"],'
    b'"checks":[{"premise":"","hypothesis":"","entailment":0.99,"needs":[0.8,1.0],"is_met":true}],"doubts":[],'
    b'"entailment":1.0,"suspicion":"","stance":"source"},{"kind":"geometry","degrees":0.0,"basis":"coordinates",'
    b'"off":0.0,"direction":"south","towards":"neighbour","stance":"agrees"}],"models":["'
    b'"skipped":["no direction is stated","",null],"reader":1,"regions":[{"id":"Q","label":""},{"id":"Q"}],'
    b'"survey":{"basis":"coordinates","neighbour":[0.0]},"searched":[{"site":"enwiki","title":"","sections":[""],'
    b'"miss":"{"task":"borders","subject":{"id":"Q","label":"","point":[],"description":"municipality in "},'
    b'"target":{"id":"Q","label":"","point":[],"description":""},"statement":"Q'
)
"""Lets even a short proposal be compressed. It is part of the format: what is stored cannot be read with another."""


class _PlaceAsText(Place, frozen=True):
    outline: msgspec.Raw = ()  # type: ignore[assignment]


class _ProposalAsText(Proposal, frozen=True):
    """Outlines are most of a body, and most of the time that it takes to read one."""

    subject: _PlaceAsText
    target: _PlaceAsText | None = None


def decoder(kind: type[T]) -> Callable[[str | bytes], T]:
    """Reads a column of JSON."""
    read = msgspec.json.Decoder(kind).decode

    def decode(body: str | bytes) -> T:
        try:
            return read(body)
        except msgspec.DecodeError as error:
            raise Damaged(error) from None

    return decode


_decode, _decode_without_outlines = decoder(Proposal), decoder(_ProposalAsText)
_in_memory: WeakValueDictionary[bytes, Proposal] = WeakValueDictionary()
"""By their bodies. A run meets an unchanged finding three times, and a decision meets its proposal twice."""


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def pack(proposal: Proposal) -> bytes:
    compressor = zlib.compressobj(level=4, memLevel=6, zdict=_COMMON_TEXT)
    return compressor.compress(msgspec.json.encode(proposal)) + compressor.flush()


def unpack(body: bytes, *, outlines: bool = True) -> Proposal:
    """Without `outlines`, the outlines stay JSON, which is enough to show or export the proposal, not to compare it."""
    if not outlines:
        return _decode_without_outlines(_decompressed(body))
    return _in_memory.get(body) or _in_memory.setdefault(body, _decode(_decompressed(body)))


def _decompressed(body: bytes) -> bytes:
    try:
        return zlib.decompressobj(zdict=_COMMON_TEXT).decompress(body)
    except zlib.error as error:
        raise Damaged(error) from None


def directions_in(joined: str | None) -> tuple[Direction, ...]:
    return tuple(map(Direction, joined.split(","))) if joined else ()
