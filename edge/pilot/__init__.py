"""The pilot's process, which owns the MAVLink link, and everything that it needs of the disk and the network."""

SPEEDUP = 10.0
"""Of a dry run, unless its user says otherwise."""
