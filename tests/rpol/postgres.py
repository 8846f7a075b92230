"""A throwaway PostgreSQL on loopback. `python -m tests.rpol.postgres COMMAND` runs with one."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg

MISSING = "PostgreSQL's server is not installed. On Debian, install postgresql."


def programs():
    """The folder that holds the server, which Debian keeps off the PATH, or None."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = shutil.which("initdb") or (debian and debian[-1])
    return Path(found).resolve().parent if found else None


class Cluster:
    def __init__(self, folder):
        self.folder, self.process = folder, None
        password = secrets.token_hex(16)
        (folder / "password").write_text(password)
        self.run_as = {"cwd": folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, "nobody")
            shutil.chown(folder / "password", "nobody")
            self.run_as |= {"user": "nobody", "group": 65534, "extra_groups": []}
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"postgres://rpol:{password}@127.0.0.1:{self.port}/postgres"
        options = "-D data -U rpol -A password --pwfile password -E UTF8 --no-locale --no-sync"
        call = [programs() / "initdb", *options.split()]
        subprocess.run(call, **self.run_as, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        # No fsync: these tests kill processes, and never the machine.
        options = f"-D data -h 127.0.0.1 -p {self.port} -F -c unix_socket_directories="
        call = [programs() / "postgres", *options.split()]
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(call, **self.run_as, stdout=log, stderr=log)
        while self.process.poll() is None:
            try:
                return psycopg.connect(self.url).close()
            except psycopg.OperationalError:
                time.sleep(0.05)
        raise RuntimeError((self.folder / "log").read_text())

    def stop(self):
        """At once and with no checkpoint, so that the next start has to recover."""
        if self.process:
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait()


@contextmanager
def throwaway_cluster():
    with tempfile.TemporaryDirectory(prefix="rpol-postgres-") as folder:
        cluster = Cluster(Path(folder))
        try:
            cluster.start()
            yield cluster
        finally:
            cluster.stop()


def main(command):
    if not programs():
        sys.exit(MISSING)
    for stop in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda number, frame: sys.exit(128 + number))
    with throwaway_cluster() as cluster:
        child = subprocess.Popen(command, env=os.environ | {"RPOL_DATABASE_URL": cluster.url})
        try:
            return child.wait()
        finally:
            # As Ctrl+C would, so that tests stop the servers that they started.
            child.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                child.wait(30)
            child.kill()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
