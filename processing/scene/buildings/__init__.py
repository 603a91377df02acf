"""Each building as a watertight solid: its outline, its roof, and its colours."""
