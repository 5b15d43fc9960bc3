"""Reads and writes the team's store and the user's personal one as one memory.

Only the programs that act for the user come here: the stdio server, the hooks and the commands. `Memhelper` and the
HTTP server never do, and so cannot see the personal store.
"""
