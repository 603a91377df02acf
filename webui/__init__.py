"""What the squad sees."""
