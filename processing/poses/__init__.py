"""Where each photo was taken from."""
