"""The inputs that a config names."""

from memhelper.config import Config
from memhelper.sources.blobs import without_blobs
from memhelper.sources.capture.opencode import OpenCodeInput, is_opencode_database
from memhelper.sources.databases.input import DatabaseInput
from memhelper.sources.files.input import FolderInput
from memhelper.sources.model import Clean, Input
from memhelper.sources.parts import PartMaker


def open_inputs(config: Config, clean: Clean) -> list[Input]:
    """One input for each distinct item of `input_files` and `input_dbs`. Touches nothing and never raises."""
    maker = PartMaker(lambda text: without_blobs(clean(text)), config.max_source_bytes)
    inputs: list[Input] = []
    for number, folder in enumerate(config.input_files):
        if folder not in config.input_files[:number]:
            kind = OpenCodeInput if is_opencode_database(folder) else FolderInput
            inputs.append(kind(config, folder, maker, [known.name for known in inputs]))
    for number, database in enumerate(config.input_dbs):
        if database not in config.input_dbs[:number]:
            inputs.append(DatabaseInput(config, database, maker, [known.name for known in inputs]))
    return inputs
