"""A PostgreSQL server on loopback, with its data in a folder that a later run can use again."""

import glob
import os
import secrets
import shutil
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_ROLE = "bench"


@contextmanager
def running_server(folder: Path) -> Iterator[str]:
    """Give the server's URL, without a database. Its settings are the defaults, except for a gigabyte of buffers."""
    places = [os.environ["PATH"], *sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True)]
    initdb = shutil.which("initdb", path=os.pathsep.join(places))
    if initdb is None:
        raise SystemExit("This benchmark needs PostgreSQL's programs. Install them, or put initdb on the PATH.")
    pg_ctl = Path(initdb).resolve().with_name("pg_ctl")
    user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root

    def run(*command: object) -> None:
        subprocess.run(list(map(str, command)), cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

    password_file = folder / "password"
    if not folder.exists():
        folder.mkdir(mode=0o700)
        password_file.write_text(secrets.token_hex(16))
        if user:
            shutil.chown(folder, user)
            shutil.chown(password_file, user)
        run(initdb, "-D", "data", "-U", _ROLE, "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    run(pg_ctl, "start", "-D", "data", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' -c shared_buffers=1GB")
    try:
        yield f"postgresql://{_ROLE}:{password_file.read_text()}@127.0.0.1:{port}"
    finally:
        run(pg_ctl, "stop", "-D", "data", "-m", "fast", "-t", 600)
