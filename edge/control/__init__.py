"""Entering control points, and marking them in photos."""
