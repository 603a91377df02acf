"""A site on disk: its folder, its database and their formats."""
