"""TLS to real servers, with certificates that are made for the test."""

import subprocess

import pytest

from memhelper.errors import ConfigError
from memhelper.sources.model import InputAwayError
from tests.databases import Database, MariaDB, Postgres
from tests.needs import program
from tests.sources.reading import scanned


def make_certificate(folder, name, subject, *options):
    command = [program("openssl"), "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    command += ["-subj", f"/CN={subject}", "-keyout", f"{name}.key", "-out", f"{name}.pem", *options]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    (folder / f"{name}.key").chmod(0o600)


def make_certificates(folder):
    make_certificate(folder, "ca", "Our authority")
    make_certificate(folder, "other", "Another authority")
    signed = ["-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE"]
    make_certificate(folder, "server", "server", *signed, "-addext", "subjectAltName=IP:127.0.0.1")
    make_certificate(folder, "client", "certified", *signed)


class PostgresWithTls(Postgres):
    user_with_certificate = ("CREATE USER certified SUPERUSER",)
    cipher = "SELECT coalesce(cipher, '') || '.' AS body FROM pg_stat_ssl WHERE pid = pg_backend_pid()"

    def command(self):
        rules = self.folder / "data/pg_hba.conf"
        rules.write_text("hostssl all certified 127.0.0.1/32 cert\nhost all all 127.0.0.1/32 scram-sha-256\n")
        files = ["--ssl_cert_file=../server.pem", "--ssl_key_file=../server.key", "--ssl_ca_file=../ca.pem"]
        return [*super().command(), "--ssl=on", *files]


class MariaDBWithTls(MariaDB):
    user_with_certificate = (
        "CREATE USER certified@'127.0.0.1' REQUIRE X509",
        "GRANT SELECT ON *.* TO certified@'127.0.0.1'",
    )
    cipher = (
        "SELECT CONCAT(variable_value, '.') AS body FROM information_schema.session_status"
        " WHERE variable_name = 'SSL_CIPHER'"
    )

    def command(self):
        files = {"cert": "server.pem", "key": "server.key", "ca": "ca.pem"}
        return [*super().command(), *(f"--ssl-{option}={self.folder / name}" for option, name in files.items())]


@pytest.fixture(scope="module", params=[PostgresWithTls, MariaDBWithTls])
def secure(request):
    server = request.param()
    make_certificates(server.folder)
    server.hand_over("server.key")
    db = Database(server)
    db.sql(*server.user_with_certificate)
    yield db
    server.remove()


@pytest.fixture
def is_encrypted(secure, opened):
    def connect(**keys):
        files = {key: str(secure.server.folder / keys[key]) for key in ("ssl_ca", "ssl_cert", "ssl_key") if key in keys}
        [cipher] = scanned(opened(secure, query=secure.server.cipher, **keys | files)).texts
        return cipher != "."

    return connect


def test_each_mode_connects_to_a_server_that_meets_it(is_encrypted):
    assert is_encrypted()
    assert is_encrypted(ssl_mode="require")
    assert is_encrypted(ssl_ca="ca.pem")
    assert is_encrypted(ssl_ca="ca.pem", ssl_mode="verify-ca", host="localhost")
    assert not is_encrypted(ssl_mode="disable")


@pytest.mark.parametrize(
    "keys",
    [
        {"ssl_ca": "other.pem"},
        {"ssl_ca": "other.pem", "ssl_mode": "verify-ca"},
        {"ssl_ca": "other.pem", "ssl_mode": "require"},
        {"ssl_ca": "ca.pem", "host": "localhost"},
        {"ssl_mode": "verify-full"},
    ],
)
def test_a_certificate_of_another_authority_or_host_is_refused(is_encrypted, keys):
    with pytest.raises(InputAwayError, match="certificate"):
        is_encrypted(**keys)


def test_without_a_file_the_systems_authorities_are_trusted(is_encrypted, secure, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(secure.server.folder / "ca.pem"))
    assert is_encrypted(ssl_mode="verify-full")


def test_a_client_certificate_is_presented(is_encrypted):
    login = {"user": "certified", "password": None, "ssl_ca": "ca.pem"}
    assert is_encrypted(**login, ssl_cert="client.pem", ssl_key="client.key")
    with pytest.raises(InputAwayError, match=r"certificate|denied"):
        is_encrypted(**login)


def test_a_missing_file_is_named(is_encrypted):
    with pytest.raises(InputAwayError, match=r"ssl_ca names .*absent.pem, which is no file"):
        is_encrypted(ssl_ca="absent.pem", ssl_mode="require")


@pytest.mark.parametrize("server", ["postgres", "mariadb"])
def test_a_server_without_tls_is_refused_when_tls_is_asked_for(request, server, opened):
    with pytest.raises(InputAwayError, match="SSL"):
        scanned(opened(request.getfixturevalue(server), ssl_mode="require"))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"driver": "sqlite", "ssl_mode": "require"}, "has no TLS"),
        ({"ssl_mode": "prefer", "ssl_ca": "ca.pem"}, "checks no certificate"),
        ({"ssl_mode": "verify-ca"}, "needs 'ssl_ca'"),
        ({"ssl_key": "client.key"}, "needs 'ssl_cert'"),
    ],
)
def test_settings_that_protect_less_than_they_seem_to_are_refused(sqlite, opened, keys, message):
    with pytest.raises(ConfigError, match=message):
        opened(sqlite, **{"driver": "mysql", "database": "chat"} | keys)
