"""Answers about the ground: distances, bearings, areas, volumes and profiles."""
