from memhelper.config import load_config
from memhelper.errors import MemhelperError
from memhelper.index.embeddings import fetch_model, load_embedder
from tests.needs import unavailable


def need_model(home):
    """The default embedding model's files, downloaded on first use."""
    try:
        load_embedder(files := fetch_model(load_config(home.config)))
    except MemhelperError as error:
        unavailable(str(error))
    return files
