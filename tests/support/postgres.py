"""A PostgreSQL server of the tests' own, on loopback. `make test` installs it."""

import os
import socket
import subprocess
from pathlib import Path

import psycopg2

BIN = Path(__file__).parents[2] / ".cache" / "postgres" / "bin"
PASSWORD = "pistachio-17"
# It refuses to run as root, so there it gets a user namespace in which it is somebody else.
LAUNCHER = ["unshare", "--map-user=1000", "--map-group=1000"] * (os.geteuid() == 0)


class Postgres:
    def __init__(self, folder):
        assert BIN.exists(), "PostgreSQL is not installed; run `make test`"
        self._folder, self._databases = folder, 0
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        (folder / "password").write_text(PASSWORD)
        self._run(
            "initdb", "--no-sync", "-E", "UTF8", "-U", "agel", "-A", "scram-sha-256", "--pwfile", "password"
        )
        self.start()

    def start(self):
        options = f"-p {self._port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        self._run("pg_ctl", "start", "--wait", "-l", "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "-m", "fast")

    def new_database(self):
        self._databases += 1
        connection = psycopg2.connect(self._url("postgres"))
        connection.autocommit = True
        connection.cursor().execute(f"CREATE DATABASE team{self._databases}")
        connection.close()
        return self._url(f"team{self._databases}")

    def _url(self, name):
        return f"postgresql://agel:{PASSWORD}@127.0.0.1:{self._port}/{name}"

    def _run(self, program, *words):
        command = [*LAUNCHER, BIN / program, "-D", "data", *words]
        subprocess.run(
            command,
            cwd=self._folder,
            env={"LC_ALL": "C", "PATH": os.defpath},
            stdout=subprocess.DEVNULL,
            check=True,
        )
