"""What one photo file holds: tags and pixels."""
