"""The appliance: all state and all processes."""
