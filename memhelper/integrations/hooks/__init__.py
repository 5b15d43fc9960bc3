"""What `memhelper hook` answers to the events of Claude Code and Codex."""
