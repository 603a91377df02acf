"""The live mapper: it schedules the per-photo and per-block tasks and stores what they give."""
