"""report.html: one page that says how good a map is, and how to make the next one better."""
