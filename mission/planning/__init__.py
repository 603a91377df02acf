"""From an area to sorties that are safe to fly, and the checks that any plan must pass."""
