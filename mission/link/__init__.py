"""The MAVLink link, through mavsdk, and what differs between autopilots."""
