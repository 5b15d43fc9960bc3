"""Runs the services of compose.yaml as local processes, which is as near as a machine without an engine comes."""

import os
import re
import shlex
import shutil
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

from tests.databases import PASSWORD, USER, Postgres
from tests.home import PROGRAMS, PROJECT, eventually
from tests.needs import program
from tests.server.serving import Server, scrape

MANUAL = (PROJECT / "docs/docker.md").read_text()
DOCKERFILE = (PROJECT / "Dockerfile").read_text()


def compose_config(folder):
    command = [program("docker-compose"), "config"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "checkout"
    shutil.copytree(PROJECT / "docker", folder / "docker")
    shutil.copy(PROJECT / "compose.yaml", folder)
    return folder


@pytest.fixture
def postgres():
    server = Postgres()
    server.start()
    yield server
    server.remove()


class Container:
    """A service's command, environment and mounted files, with a folder for its root and addresses on loopback."""

    def __init__(self, service, root, postgres):
        self.service = service
        self.root = root
        self.log = root / "log"
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        for source, target in self._mounts():
            if Path(source).is_file():
                self.path(target).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(source, self.path(target))
        config = self.path(re.search(r"MEMHELPER_CONFIG=(\S+)", DOCKERFILE)[1])
        self.environment = {"PATH": f"{PROGRAMS}:{os.environ['PATH']}", "HOME": root, "MEMHELPER_CONFIG": config}
        for name, value in service["environment"].items():
            self.environment[name] = value.replace("@postgres:5432/", f"@127.0.0.1:{postgres.port}/")

    def _mounts(self):
        for volume in self.service["volumes"]:
            if isinstance(volume, str):  # as the first version of docker-compose prints it
                yield volume.split(":")[:2]
            else:
                yield volume["source"], volume["target"]

    def path(self, inside):
        return self.root / inside.lstrip("/")

    def run(self, *command, **variables):
        environment = self.environment | variables
        return subprocess.run(command, cwd=self.root, env=environment, capture_output=True, text=True)

    def start(self, stack):
        command = [word.replace("0.0.0.0", "127.0.0.1") for word in self.service["command"]]
        if "ports" in self.service:
            command += ["--port", str(self.port)]
        with open(self.log, "w") as log:
            self.process = subprocess.Popen(command, cwd=self.root, env=self.environment, stdout=log, stderr=log)
        stack.callback(self.process.wait)
        stack.callback(self.process.kill)

    def is_healthy(self):
        assert self.process.poll() is None, self.log.read_text()
        _, *check = self.service["healthcheck"]["test"]
        return self.run(*(word.replace(":8765/", f":{self.port}/") for word in check)).returncode == 0


def test_there_is_no_default_password(checkout):
    refused = compose_config(checkout)
    assert refused.returncode != 0
    assert "PASSWORD into .env" in refused.stderr


def test_the_services_work_together(checkout, postgres, tmp_path):
    subprocess.run(["bash", "-c", re.search(r"(?m)^.*> \.env\)$", MANUAL)[0]], cwd=checkout, check=True)
    resolved = compose_config(checkout)
    assert resolved.returncode == 0, resolved.stderr
    services = yaml.safe_load(resolved.stdout)["services"]
    containers = {name: Container(service, tmp_path / name, postgres) for name, service in services.items()}

    database = containers.pop("postgres")
    (script,) = database.path("/docker-entrypoint-initdb.d").iterdir()
    superuser = {"PGHOST": "127.0.0.1", "PGPORT": str(postgres.port), "PGUSER": USER, "PGPASSWORD": PASSWORD}
    made = database.run(postgres.programs / "psql", "-v", "ON_ERROR_STOP=1", "-f", script, "postgres", **superuser)
    assert made.returncode == 0, made.stderr
    with postgres.connect(None) as connection:
        assert connection.execute("SELECT rolsuper FROM pg_roles WHERE rolname = 'memhelper'").fetchall() == [(False,)]

    name, *command = shlex.split(re.search(r"docker compose run --rm -T (.+)\)", MANUAL)[1])
    token = containers[name].run(*command).stdout.strip()
    with ExitStack() as stack:
        for container in containers.values():
            container.start(stack)
        eventually(lambda: containers["server-1"].is_healthy() and containers["server-2"].is_healthy())
        first, second = (Server(containers[name].process, containers[name].port) for name in ("server-1", "server-2"))
        assert second.request("GET", "/metrics", token=token, headers={"Host": "server-2:8765"}).status == 200

        def recalled():
            return sorted(fact["body"] for fact in second.post("/api/grab", token, query="deploy").json["result"])

        first.post("/api/propose", token, op="remember", content="We deploy on Tuesdays.")
        eventually(lambda: recalled() == ["We deploy on Tuesdays."])

        workers = [containers["worker-1"], containers["worker-2"]]
        waiting, active = sorted(workers, key=lambda worker: "Working on" in worker.log.read_text())
        active.process.kill()
        first.post("/api/propose", token, op="remember", content="Never deploy without a review.")
        eventually(lambda: recalled() == ["Never deploy without a review.", "We deploy on Tuesdays."])
        assert scrape(second, token)["memhelper_worker_active"] == 1
        assert len(list(waiting.path("/memhelper/memory").glob("*.md"))) == 2
