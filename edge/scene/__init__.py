"""Making a site's clean scene, and classifying a cloud."""
