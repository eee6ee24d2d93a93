"""Putting the settings together: the defaults, overridden by one file, overridden by the environment."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_settings import SettingsError

from bot.settings import Gate, Settings, yaml_file
from bot.settings.misspellings import Key, check_dotenv, check_environment, keys_of, unknown_key, variable_for
from bot.settings.yaml_file import SettingsFile
from bot.util.errors import UsageError

KNOWN = frozenset(keys_of(Settings))
STEERING = (
    *("home", "database", "keep_days", "gate.write", "model.name", "model.multilingual", "ids"),
    *(".".join(key) for key in KNOWN if key[-1] == "always_review"),
    "neighbours.copied_qualifiers",
    *("wikis.wikibase", "wikis.wikipedias", "wikis.commons", "wikis.sparql", "review.url", "review.oauth"),
    *("gate.min_age_days", "editing.max_error_rate"),
    *("editing.stop_page", "editing.exclusion_page", "editing.constraints", "editing.trial_edits"),
)
"""The settings that decide where a login goes, what is written with it, or what is deleted."""


def load_settings(path: Path | None = None) -> Settings:
    """Read the given file; else `BORDERBOT_CONFIG`, or config.yaml in the home or in the current folder."""
    check_environment(KNOWN)
    check_dotenv()
    named = path or os.environ.get("BORDERBOT_CONFIG")
    home = Path(os.environ.get("BORDERBOT_HOME") or Settings.model_fields["home"].default).expanduser()
    here = Path(yaml_file.NAME)
    if named:
        path = Path(named)
    else:
        for folder in (home, Path()):
            yaml_file.check_lookalikes(folder, KNOWN)
        # The home comes first: every clone has a config.yaml, whose defaults must not undo stricter settings.
        path = next((each for each in (home / yaml_file.NAME, here) if each.is_file()), None)
    if not path:
        return _build(None)
    file = yaml_file.read(path)
    settings = _build(file)
    if (own_home := settings.home.expanduser()) != home:
        yaml_file.check_lookalikes(own_home, KNOWN)
        if (unread := own_home / yaml_file.NAME).is_file() and not unread.samefile(path):
            raise UsageError(
                f"{unread} is not read, because the settings come from {path}. "
                f"Keep them in one file, or set BORDERBOT_HOME={own_home} in place of `home:`"
            )
    if not named and path != here and here.is_file() and not here.samefile(path):
        _check_outranked(here, file)
    elif not named and path == here and Path().resolve() != home.resolve() and not yaml_file.in_own_clone():
        _distrust(file, settings)
    settings._file = path.absolute()
    return settings


def _build(file: SettingsFile | None) -> Settings:
    values = file.values if file else {}
    if file:
        file.check_names(KNOWN)
    if os.environ.get("BORDERBOT_WIKIS__WIKIPEDIAS") and isinstance(values.get("wikis"), dict):
        values["wikis"].pop("wikipedias", None)  # the library would merge the two tables
    if _empties_query_service(file) and isinstance(wikis := values.setdefault("wikis", {}), dict):
        wikis["sparql"] = ""
    try:
        return Settings(**values)
    except (SettingsError, RecursionError) as error:
        raise UsageError(f"{error}: a group of settings or a list is given as JSON in the environment") from None
    except ValidationError as error:
        problem = error.errors()[0]
        key = tuple(str(name) for name in problem["loc"] if name != "[key]")
        where = file.where(key) if file and variable_for(key) not in os.environ else ""
        cause = unknown_key(key, KNOWN) if problem["type"] == "extra_forbidden" else problem["msg"]
        cause = cause.removeprefix("Value error, ")
        raise UsageError(f"{where or variable_for(key)}: {'.'.join(key)}: {cause}") from None


def _empties_query_service(file: SettingsFile | None) -> bool:
    """Any other setting that is left empty keeps its default. This one then means that there is none."""
    key = ("wikis", "sparql")
    in_file = file and key in file.lines and "sparql" not in file.values["wikis"]
    return bool(in_file) or os.environ.get(variable_for(key)) == ""


def _changed(file: SettingsFile, settings: Settings) -> Iterator[Key]:
    """The settings that the file moves away from their defaults, and the environment leaves alone."""
    values, defaults = settings.model_dump(), Settings.model_construct().model_dump()
    for key in file.given():
        overridden = any(os.environ.get(variable_for(key[:n])) for n in range(2 if key[1:] else 1, len(key) + 1))
        if not overridden and _value(values, key) != _value(defaults, key):
            yield key


def _value(group: Any, key: Key) -> object:
    return _value(group.get(key[0]), key[1:]) if key else group


def _check_outranked(path: Path, used: SettingsFile) -> None:
    """The home's file is read instead of a clone's. That must not drop a change that was made in the clone's alone."""
    if yaml_file.in_own_clone():
        file = yaml_file.read(path)
        for key in _changed(file, _build(file)):
            if key not in used.lines:
                raise UsageError(
                    f"{file.where(key)}: {'.'.join(key)} is not used, because the settings come from {used.path}. "
                    "Move it there, or name one of the two files with --config"
                )
    logging.getLogger(__name__).info("Settings are read from %s, not from the current folder", used.path)


def _distrust(file: SettingsFile, settings: Settings) -> None:
    """A file that merely lies in the current folder may have come with a download. It serves for dry runs."""
    changed = [key for key in _changed(file, settings) if {key[0], ".".join(key[:2])} & {*STEERING}]
    if settings.gate.write > Gate().write:  # stricter is safe
        changed = [key for key in changed if key != ("gate", "write")]
    if changed:
        names = ", ".join(dict.fromkeys(".".join(key[:2]) for key in changed))
        settings._distrust = (
            f"{file.path.absolute()} sets {names}, and is read only because it lies in the current folder. "
            f"If the file is yours, add `--config {file.path}` or move it into the home"
        )
    if {("database",), ("keep_days",)} & {*changed}:  # even a dry run logs in there, and deletes old logs
        settings.require_trust()
