"""Running the `borderbot` command as a process.

Starting Python, importing torch and loading the model takes longer than most commands do. So one process does that once
(tests/preloaded.py), and each command is a fork of it, with its own environment, folder, streams and exit status.
"""

import multiprocessing.forkserver
import os
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

BORDERBOT = str(Path(sys.executable).with_name("borderbot"))
"""The installed command."""
TIMEOUT = 600

_READ_AT_START = ("PYTHON", "HF_", "HOME", "XDG_", "TMPDIR", "LANG", "LC_", "TZ")
"""A fork is too late to heed a change to the variables that begin so."""
_FIRST_ENVIRONMENT = dict(os.environ)


def run(arguments, env, input="", installed=False, **options):
    """Like `subprocess.run`. It runs the installed command if asked to, or if a fork would not behave like it."""
    changed = {name for name, _ in env.items() ^ _FIRST_ENVIRONMENT.items()}
    if installed or options or any(name.startswith(_READ_AT_START) for name in changed):
        options = options if "stdin" in options else options | {"input": input}
        command = [BORDERBOT, *arguments]
        return subprocess.run(command, env=env, capture_output=True, text=True, timeout=TIMEOUT, **options)
    return Fork(arguments, env, input).wait()


def start_forking():
    """Start the process that is forked, with the environment of the moment. It loads while the first tests run."""
    multiprocessing.forkserver.set_forkserver_preload(["tests.preloaded"])
    with chdir(Path(__file__).parents[1]):
        multiprocessing.forkserver.ensure_running()


class Fork:
    """A command that has been started."""

    def __init__(self, arguments, env, input=""):
        self._arguments, self._folder = arguments, tempfile.TemporaryDirectory()
        self._streams = [Path(self._folder.name, name) for name in ("stdin", "stdout", "stderr")]
        for path, text in zip(self._streams, (input, "", ""), strict=True):
            path.write_text(text, "utf-8")
        forks = multiprocessing.get_context("forkserver")
        self._process = forks.Process(target=_main, args=(arguments, env, self._streams))
        self._process.start()

    def kill(self):
        self._process.kill()

    def wait(self):
        """Gives its exit status and what it has printed."""
        try:
            self._process.join(TIMEOUT)
            assert self._process.exitcode is not None, f"borderbot {self._arguments} did not end"
            printed = (path.read_text("utf-8") for path in self._streams[1:])
            return subprocess.CompletedProcess(self._arguments, self._process.exitcode, *printed)
        finally:
            self.kill()
            self._folder.cleanup()


def _main(*arguments):
    from tests.preloaded import run_command  # only a fork may import it

    run_command(*arguments)
