"""The finished model in three dimensions."""

from flask import Blueprint

blueprint = Blueprint("model", __name__)
