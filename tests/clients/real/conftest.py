import os

import pytest

from tests.clients.real.clients import CLIENTS
from tests.home import PROGRAMS
from tests.openai_stand_in import OpenAIStandIn


@pytest.fixture(params=CLIENTS)
def client(request, user, data_folder):
    """A client with an empty environment. memhelper is not on its PATH, and a proxy refuses any other address."""
    path = [folder for folder in os.environ["PATH"].split(os.pathsep) if folder != str(PROGRAMS)]
    with OpenAIStandIn(lambda body: 403) as proxy, OpenAIStandIn(None) as server:
        env = {
            "PATH": os.pathsep.join(path),
            "HOME": str(user),
            "XDG_DATA_HOME": str(data_folder),
            "HTTP_PROXY": proxy.origin,
            "HTTPS_PROXY": proxy.origin,
            "NO_PROXY": "127.0.0.1",
        }
        yield CLIENTS[request.param](env, server)
