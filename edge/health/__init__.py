"""How the appliance and its sites are, and mending them."""
