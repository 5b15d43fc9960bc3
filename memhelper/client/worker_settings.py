"""Tells a host without a folder what its worker's config says, since its own may have nothing but the URL."""

from contextlib import suppress

from msgspec.structs import replace

from memhelper.config import Config
from memhelper.errors import NoStoreError
from memhelper.store.heartbeat import WorkerSettings, read_heartbeat


def worker_settings(config: Config) -> WorkerSettings:
    """Return the settings of the last worker. A host with a folder has a worker's config itself."""
    if not config.has_folder:
        with suppress(NoStoreError):
            return read_heartbeat(config).settings or WorkerSettings.of(config)
    return WorkerSettings.of(config)


def redacting_like(settings: WorkerSettings, config: Config) -> Config:
    """Return a config that also redacts what the worker does. Text is redacted before it is stored, and so here."""
    missing = tuple(kind for kind in settings.redact if kind not in config.redact)
    if not missing:
        return config
    return replace(config, redact=config.redact + missing)
