"""Corner-based Wang tiles: ground that goes on for ever without a pattern, made from a small sample."""
