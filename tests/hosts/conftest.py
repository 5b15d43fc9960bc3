from contextlib import closing

import pytest

from tests.databases import StoreDatabase
from tests.home import Home


@pytest.fixture
def database():
    with closing(StoreDatabase()) as database:
        yield database


@pytest.fixture
def hosts(tmp_path, database):
    """Makes a host on the test's database. A worker's has a memory folder, and an application's has none."""
    made = []

    def host(name, *, has_folder, url=database.url):
        home = Home(tmp_path / name)
        if not has_folder:
            del home.settings["output"]
        made.append(home.configure(database=url))
        return home

    yield host
    for home in made:
        home.memory.close()


@pytest.fixture
def home(hosts):
    """The first worker's host."""
    return hosts("first", has_folder=True)


@pytest.fixture
def app(hosts):
    """A host that has nothing but the URL."""
    return hosts("app", has_folder=False)
