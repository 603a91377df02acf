"""The finished model in three dimensions."""

from pathlib import Path

from flask import Blueprint, Response, abort, render_template, request, send_from_directory

from edge.site.map_state import model_version
from webui.context import site_of
from webui.guard import allow

blueprint = Blueprint("model", __name__)
_MEDIA_TYPES = {".json": "application/json", ".glb": "model/gltf-binary"}


@blueprint.get("/sites/<site_id>/model")
@allow("viewer")
def page(site_id: str) -> str:
    return render_template("model.html")


@blueprint.get("/sites/<site_id>/products/tiles/<path:name>")
@allow("viewer")
def tile(site_id: str, name: str) -> Response:
    """Every model has the same names, so a browser may keep a file only if it asked for it by the model's version."""
    site, version = site_of(site_id), request.args.get("v")
    folder = site.products.resolve() / "tiles"
    # A site may have been copied from anywhere, with pages or links among its tiles.
    media_type = _MEDIA_TYPES.get(Path(name).suffix)
    if not (media_type and name.isprintable() and (folder / name).resolve().is_relative_to(folder)):
        abort(404)
    response = send_from_directory(folder, name, mimetype=media_type)
    if version is not None and version != model_version(site):  # Checked once the file is open, for products switch.
        response.close()
        abort(404, "That model has been replaced.")
    response.headers["Cache-Control"] = "private, max-age=31536000, immutable" if version else "private, no-cache"
    return response
