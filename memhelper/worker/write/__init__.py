"""Plans changes and writes them, whole or not at all."""
