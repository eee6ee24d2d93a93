"""Short hashes that tell whether something has changed."""

import hashlib
from functools import cache
from pathlib import Path

import msgspec

PACKAGE = Path(__file__).parent.parent
READING = ("util", "domain", "languages", "wiki", "sources", "text", "borders", "partof")
"""The packages whose code and data decide a proposal."""


def fingerprint(*values: object) -> str:
    return hashlib.blake2b(msgspec.msgpack.encode(values, order="deterministic"), digest_size=16).hexdigest()


@cache
def code_fingerprint(*packages: str) -> str:
    """Changes with any file in these packages of the bot."""
    files = sorted(path for name in packages for path in (PACKAGE / name).rglob("*.*") if path.suffix != ".pyc")
    return fingerprint([path.read_bytes() for path in files])
