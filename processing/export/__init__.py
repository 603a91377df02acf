"""The product files."""
