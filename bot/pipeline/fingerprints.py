"""Digests that tell whether anything has changed since a subject was last read."""

import hashlib
from pathlib import Path

import msgspec

import bot
from bot.settings import Settings

_DECIDING = ("domain", "text", "borders", "partof")
"""The packages whose code and data decide a proposal."""


def digest(*values: object) -> str:
    return hashlib.blake2b(msgspec.msgpack.encode(values, order="deterministic"), digest_size=16).hexdigest()


def method_digest(settings: Settings) -> str:
    """Changes with everything but the input: the code, the model and the settings that bear on reading."""
    package = Path(bot.__file__).parent
    files = sorted(path for part in _DECIDING for path in (package / part).rglob("*.*") if path.suffix != ".pyc")
    model_files = sorted(Path(settings.model.name).glob("*"))  # none where the model is a hub name
    return digest(
        [path.read_bytes() for path in files],
        [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in model_files],
        settings.model_dump_json(include={"language", "model", "part_of", "ids"}),
    )
