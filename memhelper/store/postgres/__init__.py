"""What a store keeps in rows where it has a `database`, and otherwise in the small files of `.data/`."""
