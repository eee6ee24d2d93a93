"""Finding and reading the file of settings."""

import json
import re
from collections.abc import Collection, Iterator
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from bot.settings.misspellings import Key, is_known, unknown_key
from bot.util.errors import UsageError
from bot.util.input_files import read_text

NAME = "config.yaml"
LARGEST = 2**20
"""Bytes."""
DEEPEST = 3
"""Levels of names, as in `ids.points.north`."""

_LOOKALIKE = re.compile(r"\.?(config|conf|settings|borderbot)\.ya?ml(\.txt|\.ya?ml)?", re.IGNORECASE)


class SettingsFile(NamedTuple):
    path: Path
    values: dict[str, Any]
    lines: dict[Key, int]
    """Where each group and setting stands."""

    def given(self) -> Iterator[Key]:
        """The settings that it names, without the groups around them."""
        groups = {key[:-1] for key in self.lines}
        return (key for key in self.lines if key not in groups)

    def where(self, key: Key) -> str:
        """Its line, or else that of its group. Empty if the file has neither."""
        line = next((self.lines[key[:n]] for n in range(len(key), 0, -1) if key[:n] in self.lines), None)
        return f"{self.path}, line {line}" if line else ""

    def check_names(self, known: Collection[Key]) -> None:
        for key in self.lines:
            if not is_known(key, known):
                raise UsageError(f"{self.where(key)}: {'.'.join(key)}: {unknown_key(key, known)}")


def in_own_clone() -> bool:
    """Whether the current folder is the clone that this very program runs from, or was installed from.

    Files there are the user's own. In any other folder they may have come with a download.
    """
    here = Path.cwd().resolve()
    if here == Path(__file__).resolve().parents[2]:
        return True
    installs = (each.read_text("direct_url.json") for each in metadata.distributions(name="borderbot"))
    return any(json.loads(text)["url"] == here.as_uri() for text in installs if text)


def check_lookalikes(folder: Path, known: Collection[Key]) -> None:
    """Refuse a file such as config.yml that holds settings of this program. Another program's is left alone."""
    for path in folder.glob("*"):
        if path.name != NAME and _LOOKALIKE.fullmatch(path.name) and path.is_file():
            try:
                keys = [*read(path).given()]
            except UsageError:
                continue
            if 2 * sum(is_known(key, known) for key in keys) > len(keys):
                raise UsageError(f"{path} is not read: rename it to {NAME}, or name it with --config")


def read(path: Path) -> SettingsFile:
    text = read_text(path, LARGEST)
    try:
        values, root = yaml.safe_load(text) or {}, yaml.compose(text, yaml.SafeLoader)
    except RecursionError:
        raise UsageError(f"{path}: nested too deeply for a file of settings") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UsageError(f"{path}, line {line}: {error.problem}") from None
    except (yaml.YAMLError, ValueError) as error:
        raise UsageError(f"{path}: {error}") from None
    if not isinstance(values, dict):
        raise UsageError(f"{path}, line 1: expected settings in the form `name: value`")
    lines: dict[Key, int] = {}
    for key, line in _names(root):
        if key in lines:
            raise UsageError(f"{path}, line {line}: {'.'.join(key)} is already set in line {lines[key]}")
        lines[key] = line
    return SettingsFile(path, _without_empty(values), lines)


def _names(node: yaml.Node | None, parents: Key = ()) -> Iterator[tuple[Key, int]]:
    for name, value in node.value if isinstance(node, yaml.MappingNode) and len(parents) < DEEPEST else ():
        key = (*parents, str(name.value))
        yield key, name.start_mark.line + 1
        yield from _names(value, key)


def _without_empty(values: dict[Any, Any], depth: int = DEEPEST) -> dict[str, Any]:
    """A setting that is left empty keeps its default."""
    given = {str(key): value for key, value in values.items() if value is not None}
    return {key: _without_empty(v, depth - 1) if depth and isinstance(v, dict) else v for key, v in given.items()}
