"""A simulated multirotor that speaks MAVLink as ArduCopter or PX4. Import `simulator` and `settings` only."""
