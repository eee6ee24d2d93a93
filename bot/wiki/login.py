"""The two ways for a bot to log in. Neither shows its secret when printed."""

import os
from dataclasses import dataclass, field

from bot.util.errors import UsageError


@dataclass(frozen=True)
class BotPassword:
    name: str
    """As Special:BotPasswords gives it: `Account@task`."""
    password: str = field(repr=False)


@dataclass(frozen=True)
class OAuth:
    """An owner-only OAuth 1 consumer."""

    keys: tuple[str, ...] = field(repr=False)
    """Consumer token, consumer secret, access token, access secret."""


Login = BotPassword | OAuth

HOW_TO_LOG_IN = (
    "set BORDERBOT_USERNAME (Account@task) and BORDERBOT_PASSWORD to a bot password, or BORDERBOT_OAUTH to the four "
    "keys of an owner-only consumer, or fill in user-config.py (see user-config.py.example)"
)


def login_from_environment() -> Login | None:
    name, password, oauth = (
        os.environ.get(f"BORDERBOT_{key}", "").strip() for key in ("USERNAME", "PASSWORD", "OAUTH")
    )
    if oauth:
        keys = tuple(oauth.replace(",", " ").split())
        if len(keys) != 4:
            raise UsageError("BORDERBOT_OAUTH: expected consumer token, consumer secret, access token, access secret")
        return OAuth(keys)
    if bool(name) != bool(password):
        raise UsageError("BORDERBOT_USERNAME and BORDERBOT_PASSWORD go together, but only one is set")
    return BotPassword(name, password) if name else None
