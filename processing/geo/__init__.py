"""Frames, datums and the coordinate files that users bring."""
