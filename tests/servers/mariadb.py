"""A real MariaDB in a temporary folder, set up like ToolsDB where that matters."""

import getpass
import itertools
import subprocess

import pymysql
from sqlalchemy import URL

from tests.servers.process import ServerProcess, free_port, program

USER, PASSWORD = "s54321", "p@ss/w:rd"  # characters that a URL must quote


class MariaDB:
    def __init__(self, folder):
        self.port = free_port()
        self._socket = str(folder / "socket")
        self._numbers = itertools.count(1)
        options = [
            "--no-defaults",
            f"--datadir={folder / 'data'}",
            f"--user={getpass.getuser()}",
            "--innodb-log-file-size=8M",
            "--innodb-flush-log-at-trx-commit=0",
        ]
        install = [program("mariadb-install-db", "mariadb-server"), *options, "--skip-test-db"]
        subprocess.run([*install, "--auth-root-authentication-method=normal"], check=True, capture_output=True)
        self._process = ServerProcess(
            [
                program("mariadbd", "mariadb-server"),
                *options,
                "--bind-address=127.0.0.1",
                f"--port={self.port}",
                f"--socket={self._socket}",
                "--skip-name-resolve",
                "--character-set-server=latin1",  # the worst default that a table could inherit
                "--explicit-defaults-for-timestamp=OFF",
            ],
            self.port,
            folder / "log",
        )
        self.sql(f"CREATE USER {USER}@'127.0.0.1' IDENTIFIED BY '{PASSWORD}'")
        self.sql(rf"GRANT ALL ON `{USER}\_\_%`.* TO {USER}@'127.0.0.1'")

    def sql(self, statement):
        """Run one statement as the administrator, and return its rows."""
        with pymysql.connect(unix_socket=self._socket, user="root", autocommit=True) as admin, admin.cursor() as cursor:
            cursor.execute(statement)
            return cursor.fetchall()

    def new_database(self):
        """The URL of a new, empty database."""
        name = f"{USER}__test{next(self._numbers)}"
        self.sql(f"CREATE DATABASE {name}")
        url = URL.create("mysql+pymysql", USER, PASSWORD, "127.0.0.1", self.port, name)
        return url.render_as_string(hide_password=False)

    def connections(self):
        """The ids of the tool's open connections."""
        return [row[0] for row in self.sql(f"SELECT id FROM information_schema.processlist WHERE user = '{USER}'")]

    def stop(self):
        self._process.stop()
