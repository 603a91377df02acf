"""Getting the photos."""
