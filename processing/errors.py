"""The root of every error that is shown to a user."""


class OverflightError(Exception):
    """Bad input, or a state that the user can mend. The message says what to do next."""


class BadPhoto(OverflightError):
    """One photo cannot be used. The message is the reason that is listed beside its name."""
