"""Casting rays at a surface."""
