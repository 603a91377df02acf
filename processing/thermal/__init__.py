"""Thermal frames onto the finished mesh: posing them, levelling them, and joining them."""
