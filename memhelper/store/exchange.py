from memhelper.model.exchange import *  # noqa: F403
