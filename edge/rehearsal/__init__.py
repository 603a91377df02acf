"""Rehearsal: the questions that a squad asks of a site, its briefing, and who is where."""
