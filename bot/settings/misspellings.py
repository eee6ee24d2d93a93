"""Catching what looks like a setting and is none, and finding the name that was meant."""

import difflib
import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import get_origin

from pydantic import BaseModel

from bot.util.errors import UsageError
from bot.util.input_files import NotText, read_text

Key = tuple[str, ...]
"""A setting with the groups that it is in, such as ("gate", "write")."""

PREFIX = "BORDERBOT_"
LOGIN_VARIABLES = ("BORDERBOT_USERNAME", "BORDERBOT_PASSWORD", "BORDERBOT_OAUTH")
OTHER_VARIABLES = ("BORDERBOT_CONFIG", *LOGIN_VARIABLES)
ANY = "*"
"""Stands for the key of a row in a table, such as `ids.points`."""

_FROM_KUBERNETES = re.compile(r"_(SERVICE_HOST|SERVICE_PORT\w*|PORT(_[0-9]+_\w+)?)$")
"""On Toolforge, a tool that is called borderbot gets such variables for its web service."""


def keys_of(group: type[BaseModel], parents: Key = ()) -> Iterator[Key]:
    """Every group and setting."""
    for name, field in group.model_fields.items():
        yield (key := (*parents, name))
        if get_origin(field.annotation) is dict:
            yield (*key, ANY)
        elif isinstance(field.default, BaseModel):
            yield from keys_of(type(field.default), key)


def variable_for(key: Key) -> str:
    return PREFIX + "__".join(key).upper()


def is_known(key: Key, known: Collection[Key]) -> bool:
    return key in known or (*key[:-1], ANY) in known


def unknown_key(key: Key, known: Collection[Key]) -> str:
    """What to say of a name in a file."""
    meant = _closest(key, known)
    if not meant:
        return "unknown setting; the config.yaml that comes with borderbot lists them all"
    written = ": {".join(meant) + ": …" + "}" * (len(meant) - 1)
    return f"unknown setting; did you mean {'.'.join(meant)}? It is written `{written}`"


def check_environment(known: Collection[Key]) -> None:
    """Refuse a variable that seems to be meant for this program and would have no effect."""
    for name, value in os.environ.items():
        first, _, rest = name.upper().replace("BORDER_BOT", "BORDERBOT").partition("_")
        if not difflib.get_close_matches(first, ["BORDERBOT"], cutoff=0.85):
            rest = name.upper()
            if "__" not in name or tuple(name.lower().split("__")) not in known:  # only the prefix is missing
                continue
        if value and not _is_used(name, known):
            meant = _closest((rest,), [*known, *((each.removeprefix(PREFIX),) for each in OTHER_VARIABLES)])
            raise UsageError(f"{name}: unknown setting" + (f"; did you mean {variable_for(meant)}?" if meant else ""))


def check_dotenv() -> None:
    """Some programs read a file `.env`. This one does not, so the settings in it must be in the environment too."""
    path = Path(".env")
    try:
        text = read_text(path) if path.is_file() and os.access(path, os.R_OK) else ""
    except NotText:  # another program's, perhaps encrypted
        return
    for name in re.findall(rf"^[ \t]*(?:export )?({PREFIX}\w+) *= *\S", text, re.MULTILINE):
        if name not in os.environ and name not in LOGIN_VARIABLES:
            raise UsageError(f".env sets {name}, but that file is not read; load it first with `set -a; . ./.env`")


def _is_used(name: str, known: Collection[Key]) -> bool:
    if name in OTHER_VARIABLES or name.startswith(f"{PREFIX}TEST_"):
        return True
    if "KUBERNETES_SERVICE_HOST" in os.environ and _FROM_KUBERNETES.search(name):
        return True
    return name.upper().startswith(PREFIX) and is_known(tuple(name[len(PREFIX) :].lower().split("__")), known)


def _closest(typed: Key, known: Collection[Key]) -> Key | None:
    """The setting that is spelt most like it, with or without its groups."""
    spellings = {_letters(key[start:]): key for start in (2, 1, 0) for key in known if ANY not in key}
    for attempt in (typed, typed[-1:]):
        if found := difflib.get_close_matches(_letters(attempt), spellings, n=1, cutoff=0.7):
            return spellings[found[0]]
    return None


def _letters(key: Key) -> str:
    return re.sub("[^a-z]", "", "".join(key).lower())
