"""What a scene sends to a sensor, from the visible to the long-wave infrared, after Latger et al."""
