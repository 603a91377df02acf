"""How the mesh looks: the true orthophoto, the textured model and its levels of detail."""
