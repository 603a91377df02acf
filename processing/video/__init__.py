"""Choosing the frames of a video to map, and finding when in a flight it was taken."""
