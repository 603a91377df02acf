"""Refining a live map into the finished model."""
