"""What `setup` writes: entries in clients' settings, service files and the git hook."""
