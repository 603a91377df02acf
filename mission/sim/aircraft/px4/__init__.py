"""The aircraft as PX4 1.15, from its documentation and source. It has not been compared with a running PX4."""
