"""Every refusal as one plain message: a page for a browser's address bar, and otherwise {"error": message}."""

import sqlite3

from flask import Flask, jsonify, render_template
from flask.typing import ResponseReturnValue
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from edge.appliance.access import TooManyGuesses
from edge.appliance.sites import NoSuchSite
from processing.errors import OverflightError
from webui.context import wants_page

_OF_THE_DISK = (OSError, sqlite3.OperationalError)


def explain_errors(app: Flask) -> None:
    app.register_error_handler(HTTPException, lambda error: _refusal(error.description, error.code))
    app.register_error_handler(OverflightError, lambda error: _refusal(str(error), 422))
    app.register_error_handler(NoSuchSite, lambda error: _refusal(str(error), 404))
    app.register_error_handler(TooManyGuesses, lambda error: _refusal(str(error), 429))
    app.register_error_handler(ValidationError, _invalid)
    for kind in _OF_THE_DISK:
        app.register_error_handler(kind, _disk_trouble)


def message_of(error: Exception) -> str:
    if isinstance(error, OverflightError):
        return str(error)
    if isinstance(error, _OF_THE_DISK):
        cause = getattr(error, "strerror", None) or error
        return f"The disk failed ({cause}). Check that it is plugged in and has room, and try again."
    return f"Part of this screen is out of date, through a fault in Overflight ({type(error).__name__})."


def _invalid(error: ValidationError) -> ResponseReturnValue:
    first = error.errors()[0]
    return _refusal(f"{'.'.join(map(str, first['loc']))[:80] or 'The request'}: {first['msg']}.", 400)


def _disk_trouble(error: Exception) -> ResponseReturnValue:
    return _refusal(message_of(error), 507)


def _refusal(message: str, status: int) -> ResponseReturnValue:
    if wants_page() and status != 421:
        return render_template("error.html", message=message), status
    return jsonify(error=message), status
