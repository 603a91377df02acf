"""The pilot's process, which owns the MAVLink link, and everything that it needs of the disk and the network."""
