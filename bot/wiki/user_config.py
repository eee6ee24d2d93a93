"""Importing pywikibot, which runs a user-config.py as it starts. Only one of the user's own may be run."""

import logging
import os
import sys
import tempfile
import traceback
import warnings
from http.cookiejar import DefaultCookiePolicy
from pathlib import Path
from typing import Any

from bot.settings import Settings
from bot.settings.yaml_file import in_own_clone
from bot.util.errors import UsageError

NAME = "user-config.py"


def user_config(settings: Settings) -> Path | None:
    """The one in PYWIKIBOT_DIR, else in the home, else in the current folder if that is the program's clone."""
    folders = [Path(named)] if (named := os.environ.get("PYWIKIBOT_DIR")) else []
    folders += [settings.folder()] if settings.trusted else []
    folders += [Path()] if Path(NAME).is_file() and in_own_clone() else []
    return next(((folder / NAME).absolute() for folder in folders if (folder / NAME).is_file()), None)


def ignored_config_hint(settings: Settings) -> str:
    """What to add to a message about a missing login, if the current folder has a file that was not run."""
    used = user_config(settings)
    if not Path(NAME).is_file() or (used and used.samefile(NAME)):
        return ""
    return (
        f". The {NAME} in the current folder was not run; if it is yours, move it into the home or set PYWIKIBOT_DIR=."
    )


def import_pywikibot(settings: Settings) -> Any:
    if "pywikibot" not in sys.modules:
        # Given no file, pywikibot looks in the current folder and writes into the user's. So it gets an empty one.
        with tempfile.TemporaryDirectory() as blank:
            Path(blank, NAME).touch(0o600)
            pywikibot = _import_with(user_config(settings) or Path(blank, NAME))
        pywikibot.config.base_dir = str(settings.folder("pywikibot"))
        pywikibot.config.log = []
        pywikibot.comms.http.cookie_jar.set_policy(DefaultCookiePolicy(allowed_domains=()))  # each Wiki has its own
        logging.getLogger("pywiki").disabled = True
    return sys.modules["pywikibot"]


def _import_with(path: Path) -> Any:
    os.environ["PYWIKIBOT_DIR"] = str(path.parent)
    try:
        with warnings.catch_warnings(action="ignore"):
            import pywikibot.data.api
    except Exception as error:  # its text may quote a secret, so only its kind and line are shown
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        if not lines and not isinstance(error, SyntaxError):
            raise
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        raise UsageError(f"{path}, line {line}: {type(error).__name__}; see user-config.py.example") from None
    if pywikibot.config.password_file:
        pywikibot.config.password_file = path.parent / Path(pywikibot.config.password_file).expanduser()
    return pywikibot
