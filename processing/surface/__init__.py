"""The ground, block by block: heights, colours and map tiles."""
