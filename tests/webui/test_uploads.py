import os
import shutil
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.appliance.space import RESERVE_BYTES
from edge.appliance.uploads import LARGEST_PIECE, finished_upload, safe_name, sweep_uploads
from processing.errors import OverflightError
from webui.app import create_app

FILE = {"name": "../hills.TIF", "size": 10, "key": "a"}


def put(client, upload_id, offset, data):
    return client.put(f"/api/uploads/{upload_id}?offset={offset}", data=data)


def test_an_upload_goes_on_after_a_restart_and_ignores_pieces_out_of_turn(client, appliance):
    upload_id = client.post("/api/uploads", json=FILE).json["id"]
    assert [put(client, upload_id, at, b"0123").json["received"] for at in (0, 0, 8)] == [4, 4, 4]
    with pytest.raises(OverflightError, match="Only part"):
        finished_upload(appliance, upload_id)

    restarted = create_app(appliance).test_client()
    restarted.environ_base["HTTP_X_OVERFLIGHT"] = "1"
    assert restarted.post("/api/uploads", json=FILE).json == {"id": upload_id, "received": 4}
    assert restarted.post("/api/uploads", json=FILE | {"key": "b"}).json["received"] == 0
    assert "longer than" in put(restarted, upload_id, 4, b"4567890").json["error"]
    assert [put(restarted, upload_id, 4, b"456789").json["received"] for _ in range(2)] == [10, 10]
    whole = finished_upload(appliance, upload_id)
    assert (whole.suffix, whole.read_bytes(), whole.parent.name) == (".TIF", b"0123456789", upload_id)

    whole.unlink()
    assert client.post("/api/uploads", json=FILE).json["received"] == 0


def test_limits(client, monkeypatch):
    assert "empty" in client.post("/api/uploads", json=FILE | {"size": 0}).json["error"]
    assert "over the limit of 16.0 GB" in client.post("/api/uploads", json=FILE | {"size": 10**30}).json["error"]
    upload_id = client.post("/api/uploads", json=FILE).json["id"]
    assert put(client, upload_id, 0, bytes(LARGEST_PIECE + 1)).status_code == 413
    assert put(client, upload_id, "first", b"0").status_code == 400
    assert "Choose it again" in put(client, "0" * 32, 0, b"0").json["error"]
    full = shutil.disk_usage(".")._replace(free=RESERVE_BYTES + 5)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    assert "too full" in client.post("/api/uploads", json=FILE).json["error"]
    assert "too full" in put(client, upload_id, 0, b"0123456789").json["error"]


def test_only_abandoned_uploads_are_swept(client, appliance):
    old, recent, unset_clock = (client.post("/api/uploads", json=FILE | {"key": key}).json["id"] for key in "abc")
    for upload_id, age_s in ((old, 8 * 86_400), (recent, 0), (unset_clock, time.time() - 1)):
        put(client, upload_id, 0, b"01")
        for path in (folder := appliance.root / "uploads" / upload_id, *folder.iterdir()):
            os.utime(path, (time.time() - age_s,) * 2)
    sweep_uploads(appliance)
    assert {path.name for path in folder.parent.iterdir()} == {recent, unset_clock}


@given(st.text(st.characters(), max_size=300) | st.text("./\\ a\0é", max_size=8))
def test_any_name_becomes_one_visible_file(name):
    safe = safe_name(name)
    assert Path(safe).parts == (safe,)
    assert not safe.startswith(".")
    assert "\0" not in safe
    assert len(safe.encode()) <= 255
