"""Dense matching: of pairs for the live map, and of each photo with several others for the finished model."""
