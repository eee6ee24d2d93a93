"""A real MariaDB in a temporary folder, set up like ToolsDB where that matters."""

import getpass
import itertools
import subprocess
from functools import cached_property

import pymysql
from sqlalchemy import URL, create_engine

from bot.store.database import connect
from tests.servers.process import ServerProcess, free_port, program

USER, PASSWORD = "s54321", "p@ss/w:rd"  # characters that a URL must quote
WITHOUT_WAITING_FOR_THE_DISK = [
    "--debug-no-sync",
    "--innodb-doublewrite=0",
    "--innodb-file-per-table=0",
    "--innodb-flush-log-at-trx-commit=0",
]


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
            *WITHOUT_WAITING_FOR_THE_DISK,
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

    def new_migrated_database(self):
        """Making the tables as the migrations have left them is much quicker than migrating."""
        engine = create_engine(url := self.new_database())
        with engine.begin() as connection:
            for statement in self._migrated:
                connection.exec_driver_sql(statement)
        engine.dispose()
        return url

    @cached_property
    def _migrated(self):
        with connect(self.new_database()).connect() as connection:
            ask = connection.exec_driver_sql
            tables = [ask(f"SHOW CREATE TABLE {name}").one()[1] for name in ask("SHOW TABLES").scalars().all()]
            version = ask("SELECT version_num FROM alembic_version").scalar_one()
        return ["SET foreign_key_checks = 0", *tables, f"INSERT INTO alembic_version VALUES ('{version}')"]

    def connections(self):
        """The ids of the tool's open connections."""
        return [row[0] for row in self.sql(f"SELECT id FROM information_schema.processlist WHERE user = '{USER}'")]

    def stop(self):
        self._process.stop()
