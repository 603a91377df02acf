"""What users place for a rehearsal: vehicles, generators, tents, fires, lights, smoke and dust."""
