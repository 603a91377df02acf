"""Pure computation: arrays and files in, arrays and files out."""
