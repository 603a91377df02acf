"""The appliance's processes under systemd. Without it, each is simply a child of whatever wants it."""
