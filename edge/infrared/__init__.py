"""Infrared previews of a site: what is kept on disk for them, and who draws them."""
