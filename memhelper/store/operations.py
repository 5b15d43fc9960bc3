from memhelper.model.operations import *  # noqa: F403
