"""The screen on which control points are entered and marked."""

from flask import Blueprint

blueprint = Blueprint("control", __name__)
