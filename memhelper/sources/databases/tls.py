"""The `ssl_` keys of an input, as each driver takes them. The modes mean what they do in PostgreSQL."""

import ssl
from typing import Any

from memhelper.config import Config, InputDatabase
from memhelper.errors import ConfigError


def postgres_options(config: Config, database: InputDatabase) -> dict[str, Any]:
    mode = _mode(database)
    options = {
        "sslmode": mode,
        "sslrootcert": _file(config, database, "ssl_ca"),
        "sslcert": _file(config, database, "ssl_cert"),
        "sslkey": _file(config, database, "ssl_key") or _file(config, database, "ssl_cert"),
    }
    if mode == "verify-full" and not database.ssl_ca:
        # The OpenSSL that comes with psycopg does not know where this system keeps its authorities.
        options["sslrootcert"] = ssl.get_default_verify_paths().cafile or "system"
    return {name: value for name, value in options.items() if value}


def mysql_options(config: Config, database: InputDatabase) -> dict[str, Any]:
    mode = _mode(database)
    if mode in (None, "prefer"):
        return {}
    if mode == "disable":
        return {"ssl_disabled": True}
    try:
        context = ssl.create_default_context(cafile=_file(config, database, "ssl_ca"))
    except ssl.SSLError:
        raise ConfigError("input_dbs.ssl_ca holds no certificate. Name a file in PEM format.") from None
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # which the certificates that MySQL makes for itself fail
    context.check_hostname = mode == "verify-full"
    if mode == "require" and not database.ssl_ca:
        context.verify_mode = ssl.CERT_NONE
    certificate = _file(config, database, "ssl_cert")
    if certificate:
        try:
            context.load_cert_chain(certificate, _file(config, database, "ssl_key"), password="")
        except ssl.SSLError:
            advice = "Name files in PEM format that belong together, and a key without a passphrase."
            raise ConfigError(f"input_dbs.ssl_cert and ssl_key cannot be used. {advice}") from None
    return {"ssl": context}


def _mode(database: InputDatabase) -> str | None:
    """Whoever names a certificate wants the server checked. None leaves the choice to the driver."""
    if not database.ssl_mode and (database.ssl_ca or database.ssl_cert):
        return "verify-full"
    return database.ssl_mode


def _file(config: Config, database: InputDatabase, key: str) -> str | None:
    typed = getattr(database, key)
    if not typed:
        return None
    file = config.path(typed, f"input_dbs.{key}")
    if not file.is_file():  # libpq would go on without it
        raise ConfigError(f"input_dbs.{key} names {typed}, which is no file. Correct it.")
    return str(file)
