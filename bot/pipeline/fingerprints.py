"""The digest of how subjects are read."""

from pathlib import Path

from bot.domain.digests import READING, code_digest, digest
from bot.domain.tasks import TaskName
from bot.settings import Settings


def method_digest(settings: Settings) -> str:
    """Changes with everything but the input: the code, the model and the settings that bear on reading."""
    models = settings.model.name, settings.model.multilingual
    model_files = sorted(path for name in models for path in Path(name).glob("*"))  # none for a hub name
    return digest(
        code_digest(*READING),
        [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in model_files],
        settings.model_dump_json(include={"language", "model", "ids", *(task.about.settings for task in TaskName)}),
    )
