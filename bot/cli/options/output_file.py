"""Writing a command's result to a file, or to standard output."""

import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from bot.util.errors import UsageError

Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: standard output.")]
Force = Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")]

Format = TypeVar("Format", bound=StrEnum)

BINARY_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers", ".docx", ".doc", ".odt", ".pdf", ".zip", ".gz")
MISLEADING_SUFFIXES = (".json", ".tsv", ".xml", ".md", ".htm", ".html", ".qs")


def format_for(path: Path | None, asked: Format | None, by_suffix: Mapping[str, Format], default: Format) -> Format:
    """The format that was asked for, else the one that the file's name promises."""
    suffix = path.suffix.lower() if path else ""
    _refuse_binary(path)
    if not asked and suffix in MISLEADING_SUFFIXES and suffix not in by_suffix:
        raise UsageError(f"{suffix} is not one of {' '.join(by_suffix)}; use one of those, or give --format")
    return asked or by_suffix.get(suffix, default)


def check_output(path: Path | None, force: bool) -> None:
    """An existing file, which may hold somebody's decisions, is replaced only with `force`."""
    if path and path.exists() and not (force and path.is_file()):
        raise UsageError(f"{path} exists; choose another name" + (", or replace it with --force" * path.is_file()))
    if path and not path.parent.is_dir():
        raise UsageError(f"{path.parent}: no such folder")


def write_output(pieces: Iterable[str | bytes], path: Path | None, force: bool) -> None:
    _refuse_binary(path)
    encoded = (piece.encode() if isinstance(piece, str) else piece for piece in pieces)
    if path is None:
        sys.stdout.buffer.writelines(encoded)
        return
    with atomic_file(path, force) as draft, draft.open("wb") as file:
        file.writelines(encoded)


@contextmanager
def atomic_file(path: Path, force: bool) -> Iterator[Path]:
    """Gives a temporary path that becomes `path` once the block succeeds."""
    check_output(path, force)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        yield draft
        draft.replace(path)


def _refuse_binary(path: Path | None) -> None:
    if path and (suffix := path.suffix.lower()) in BINARY_SUFFIXES:
        raise UsageError(f"borderbot writes no {suffix} files, only text; a .csv opens in every spreadsheet program")
