"""The fast renderer, in OpenGL."""
