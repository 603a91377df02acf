"""The appliance's data folder: its sites, and what belongs to no one site."""
