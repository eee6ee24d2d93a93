"""Write Toolforge's two requirements files: pyproject.toml's dependencies, at the versions installed here.

Run it on Linux, after `make test` has passed:  .venv/bin/python toolforge/pin.py
"""

import tomllib
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
MODEL_LIBRARIES = ("huggingface-hub", "safetensors", "sentencepiece", "torch", "transformers")
CPU_INDEX = "--extra-index-url https://download.pytorch.org/whl/cpu"
NOTICE = "# Generated from pyproject.toml by toolforge/pin.py."


def closure(requirements: Iterable[Requirement]) -> set[str]:
    """These packages and all that they need."""
    seen: set[tuple[str, str]] = set()
    pending = list(requirements)
    while pending:
        requirement = pending.pop()
        name = canonicalize_name(requirement.name)
        for extra in {"", *requirement.extras} - {extra for known, extra in seen if known == name}:
            seen.add((name, extra))
            needs = map(Requirement, metadata.requires(name) or ())
            pending += [need for need in needs if not need.marker or need.marker.evaluate({"extra": extra})]
    return {name for name, _ in seen}


def write(path: Path, heading: list[str], names: set[str]) -> None:
    pins = [f"{name}=={metadata.version(name)}" for name in sorted(names)]
    path.write_text("\n".join([NOTICE, *heading, *pins, ""]))


def main() -> None:
    if not metadata.version("torch").endswith("+cpu"):
        raise SystemExit(f"Install the CPU build of torch first: pip install --force-reinstall torch {CPU_INDEX}")
    wanted = list(map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]))
    image = closure(requirement for requirement in wanted if requirement.name not in MODEL_LIBRARIES)
    heading = "# What goes into Toolforge's image: all but the model's libraries, and pip to install those."
    write(ROOT / "requirements.txt", [heading], image | {"pip"})
    heading = "# What toolforge/install-model adds to the image's packages."
    write(ROOT / "toolforge" / "requirements-model.txt", [heading, CPU_INDEX], closure(wanted) - image)


if __name__ == "__main__":
    main()
