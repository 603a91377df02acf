"""Getting photos from a folder or card into a site."""
