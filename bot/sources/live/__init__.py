"""The live wikis as a source."""

from bot.domain.stopping import Stop
from bot.settings import Settings
from bot.sources.base import Source
from bot.sources.live.source import LiveSource
from bot.sources.scope import Scope


def open_live(settings: Settings, scope: Scope, stop: Stop) -> Source:
    """Checks the scope and the operator's contact, and sends nothing yet."""
    return LiveSource(settings, scope, stop)
