"""The files that areas, plans and telemetry come in."""
