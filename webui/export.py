"""Exporting a site and importing one; the horizon; and the tiles that a map source asks for."""

import secrets
from typing import Any
from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, current_app, render_template, request, send_file, url_for
from pydantic import Field

from edge.appliance.access import THIS_COMPUTER, source_key, source_url
from edge.appliance.network import addresses
from edge.appliance.sites import add_site
from edge.appliance.uploads import finished_upload
from edge.export.archive import import_site
from edge.export.catalogue import FORMATS
from edge.export.serving import dem_for, horizon_file, prepare
from edge.site.map_state import NEEDS_SCENE
from edge.strict import Strict
from processing.errors import OverflightError
from webui.context import appliance, body, member, site_of
from webui.guard import allow
from webui.tiles import tile

blueprint = Blueprint("export", __name__)
_LACKS = {
    "map": "It needs a finished map. Fly the site, or add photos.",
    "model": "It needs the finished model, which View makes.",
    "scene": NEEDS_SCENE,
    "place": "It needs a site that is placed on the Earth, by GPS or control points.",
}


class _Choice(Strict):
    mesh: bool = False


class _Archive(Strict):
    upload: str = Field(max_length=64)


@blueprint.get("/sites/<site_id>/export")
@allow("viewer")
def page(site_id: str) -> str:
    return render_template("export.html", **listing(site_id))


@blueprint.get("/api/sites/<site_id>/exports")
@allow("viewer")
def listing(site_id: str) -> dict[str, Any]:
    site = site_of(site_id)
    formats = [
        {"name": name, "title": form.title, "purpose": form.purpose, "lacks": _LACKS.get(form.lack(site) or "")}
        for name, form in FORMATS.items()
        if name != "site" or member().role == "operator"
    ]
    both = all((site.products / name).exists() for name in ("mesh.glb", "scene.glb"))
    return {"formats": formats, "has_both_models": both, "has_dem": bool(dem_for(appliance(), site))}


@blueprint.post("/api/sites/<site_id>/exports/<name>")
@allow("viewer")
def make(site_id: str, name: str) -> dict[str, Any]:
    site, mesh = site_of(site_id), body(_Choice).mesh and "mesh" in FORMATS[_checked(name)].options
    if lack := FORMATS[_checked(name)].lack(site, mesh):
        raise OverflightError(_LACKS[lack])
    tile_url = source_url(appliance(), _server(), site_id) if name == "mapsource" else None
    path, notes = prepare(appliance(), site, name, mesh, tile_url)
    return {"url": url_for(".download", site_id=site_id, name=name), "bytes": path.stat().st_size, "notes": notes}


@blueprint.get("/sites/<site_id>/exports/<name>")
@allow("viewer")
def download(site_id: str, name: str) -> Response:
    made = (site_of(site_id).cache / "exports" / _checked(name)).glob("[!.]*")
    if not (path := next((each for each in made if not each.is_symlink()), None)):
        abort(404, "That export is gone. Make it again.")
    return send_file(path, "application/octet-stream", as_attachment=True)


@blueprint.get("/sites/<site_id>/horizon.glb")
@allow("viewer")
def horizon(site_id: str) -> Response:
    path = horizon_file(appliance(), site_of(site_id))
    return send_file(path, "model/gltf-binary") if path else Response(status=204)


@blueprint.get("/sources/<site_id>/<key>/<int:zoom>/<int:x>/<int:y>")
@allow(None)
def source_tile(site_id: str, key: str, zoom: int, x: int, y: int) -> Response:
    """ATAK cannot join, so its map source carries a key to this one layer of this one site."""
    if not secrets.compare_digest(key.encode(errors="replace"), source_key(appliance(), site_id).encode()):
        abort(401, "This map source has been revoked. Export it again.")
    return tile(site_id, "ortho", zoom, x, y)


@blueprint.post("/api/imports")
@allow("operator")
def take_in() -> tuple[dict[str, str], int]:
    archive = finished_upload(appliance(), body(_Archive).upload)
    try:
        return {"id": add_site(appliance(), lambda root: import_site(archive, root))}, 201
    finally:
        archive.unlink(missing_ok=True)


def _checked(name: str) -> str:
    if name not in FORMATS:
        abort(404, f"There is no such format. There are {', '.join(FORMATS)}.")
    if name == "site" and member().role != "operator":
        abort(403, "Only an operator can take the whole site. Join with the operators' code.")
    return name


def _server() -> str:
    """As phones reach it."""
    if member() != THIS_COMPUTER:
        return request.host_url
    if not (found := addresses(current_app.config["LISTENING_ON"])):
        raise OverflightError("No phone can reach this computer. Start Overflight with --host 0.0.0.0.")
    return f"http://{found[0]}:{urlsplit(request.host_url).port or 80}"
