"""Receiving a file of any size in pieces, for the routes that take an upload's id."""

from typing import Any

from flask import Blueprint, abort, request
from pydantic import Field

from edge.appliance.uploads import LARGEST_PIECE, add_piece, begin_upload
from edge.strict import Strict
from webui.context import appliance, body
from webui.guard import allow

blueprint = Blueprint("uploads", __name__)


class _File(Strict):
    name: str = Field(min_length=1, max_length=255)
    size: int = Field(ge=0)
    key: str = Field("", max_length=100)


@blueprint.post("/api/uploads")
@allow("operator")
def begin() -> dict[str, Any]:
    file = body(_File)
    upload_id, received = begin_upload(appliance(), file.name, file.size, file.key)
    return {"id": upload_id, "received": received}


@blueprint.put("/api/uploads/<upload_id>")
@allow("operator", LARGEST_PIECE)
def piece(upload_id: str) -> dict[str, Any]:
    if (offset := request.args.get("offset", type=int)) is None:
        abort(400, "Give the piece's offset in the file, as in ?offset=0.")
    return {"received": add_piece(appliance(), upload_id, offset, request.get_data())}
