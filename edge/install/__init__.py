"""Making this computer an appliance, and undoing that."""
