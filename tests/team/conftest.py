from tests.clients.conftest import user  # noqa: F401
from tests.server.conftest import anyio_backend  # noqa: F401
