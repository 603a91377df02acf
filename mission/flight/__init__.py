"""Supervising a flight: what must hold before launch, and what to do when something fails."""
