"""Dense correspondences between two photos."""
