"""One module for each format that a site is exported in. Each writes into an empty folder."""
