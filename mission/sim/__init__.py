"""A seeded world and a camera to photograph it: the truth that the mapper is tested against."""
