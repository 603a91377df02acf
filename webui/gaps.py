"""The holes in a map, and the flight that fills them."""

from flask import Blueprint

blueprint = Blueprint("gaps", __name__)
