"""What a squad asks of a place before going there: who sees what, which way to go, and where to land."""
