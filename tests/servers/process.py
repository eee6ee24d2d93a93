"""Start a server program on loopback, wait for it, and stop it."""

import os
import shutil
import signal
import socket
import subprocess
import time

programs_allowed = True


def program(name, package):
    """The path of a program that the tests cannot do without."""
    assert programs_allowed, f"This test starts {name}: mark it with pytest.mark.system"
    path = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    assert path, f"The tests need {name}: apt-get install {package}, or run `make test-all`"
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class ServerProcess:
    """A program that listens on `port`, in a process group of its own so that its workers end with it."""

    def __init__(self, command, port, log, env=None):
        with log.open("w") as output:
            self._process = subprocess.Popen(command, env=env, stdout=output, stderr=output, start_new_session=True)
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline and self._process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    return
            time.sleep(0.05)
        self.stop()
        raise AssertionError(f"{command[0]} did not start:\n{log.read_text()}")

    def stop(self):
        if self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
