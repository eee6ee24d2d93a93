"""A model's files: a folder of the user's, or one in the cache of huggingface.co."""

import hashlib
import logging
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

logger = logging.getLogger(__name__)


class Repository(NamedTuple):
    """A model on the hub."""

    name: str
    commit: str | None = None
    """None for the newest at the time of the download."""
    checksums: Mapping[str, str] = {}
    """With a commit: the files to fetch, each with its SHA-256."""

    def folder(self) -> Path | None:
        """Where the model is, whole or not. The hub is not asked, and its client is not even imported."""
        from huggingface_hub.constants import HF_HUB_CACHE

        cached = Path(HF_HUB_CACHE, "--".join(["models", *self.name.split("/")]))
        newest = cached / "refs" / "main"
        commit = self.commit or (newest.is_file() and newest.read_text())
        return folder if commit and (folder := cached / "snapshots" / commit).is_dir() else None

    def download(self, again: Collection[str] = ()) -> Path:
        """Fetch the files that are not here yet, or else these by force: the hub may keep a copy outside the folder."""
        from huggingface_hub import list_repo_files, snapshot_download

        files = [*again] or [*self.checksums] or _needed(list_repo_files(self.name))
        logger.info("Downloading the model %s", self.name)
        return Path(
            snapshot_download(self.name, revision=self.commit, allow_patterns=files, force_download=bool(again))
        )

    def damaged(self, folder: Path) -> list[str]:
        """The files that do not match their checksums. A trial of the model need not show that."""
        checksums = self.checksums or dict(_linked_checksums(folder))
        return [name for name, expected in checksums.items() if _differs(folder / name, expected)]


BASE = Repository(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        "sentencepiece.bpe.model": "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
    },
)
"""What our own model is built on."""

OWN_WEIGHTS = Path(__file__).with_name("check.safetensors")


def _linked_checksums(folder: Path) -> Iterator[tuple[str, str]]:
    """The hub's cache links to each file under its checksum."""
    for file in folder.iterdir():
        if file.is_symlink() and re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", checksum := file.readlink().name):
            yield file.name, checksum


def _differs(file: Path, checksum: str) -> bool:
    """Large files go by SHA-256, and small ones by their name in git."""
    if not file.exists():
        return True
    digest = hashlib.sha256() if len(checksum) == 64 else hashlib.sha1(b"blob %d\0" % file.stat().st_size)
    with file.open("rb", buffering=0) as stream:
        while piece := stream.read(2**24):  # large, since after each this thread waits for its turn
            digest.update(piece)
    return digest.hexdigest() != checksum


def _needed(files: list[str]) -> list[str]:
    """Many models are published in several formats, of which one is enough."""
    files = [file for file in files if "/" not in file]
    weights = [file for file in files if file.endswith(".safetensors")] or [
        file for file in files if re.fullmatch(r"pytorch_model.*\.bin", file)
    ]
    return [*(file for file in files if file.endswith((".json", ".txt", ".model"))), *weights]
