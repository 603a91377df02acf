"""Making Wang tiles: for the command, and for a site from the web app."""
