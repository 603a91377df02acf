"""The global adjustment that turns live poses into those of the finished model."""
