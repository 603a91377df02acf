"""The aircraft as ArduCopter 4.6.2. Comments name the firmware's files where a behaviour is surprising."""
