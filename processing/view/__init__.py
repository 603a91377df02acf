"""A map as it is looked at: its tiles, relief, coverage and source photos, and how it differs from another."""
