"""Timing `borderbot` as a whole process."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

BORDERBOT = Path(sys.executable).with_name("borderbot")


class Cost(NamedTuple):
    seconds: float
    mebibytes: float
    cpu_seconds: float


def measure(arguments: list[str], environment: dict[str, str] | None = None, typed: str = "") -> Cost:
    """`typed` is its standard input. A small process starts it, since a child begins with its parent's peak memory."""
    with tempfile.TemporaryFile() as output:
        command, variables = [sys.executable, "-I", __file__, *arguments], os.environ | (environment or {})
        done = subprocess.run(command, env=variables, input=typed, stdout=subprocess.PIPE, stderr=output, text=True)
        if done.returncode:
            output.seek(0)
            raise SystemExit(f"borderbot {' '.join(arguments)}:\n{output.read().decode()[-2000:]}")
    return Cost(*map(float, done.stdout.split()))


if __name__ == "__main__":
    start = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen([BORDERBOT, *sys.argv[1:]], stdout=sys.stderr).pid, 0)
    print(time.perf_counter() - start, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)
    sys.exit(bool(status))
