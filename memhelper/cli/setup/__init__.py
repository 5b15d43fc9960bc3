"""The steps of `memhelper setup` for an agent's client."""
