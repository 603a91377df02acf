"""The units, overflight install, the settings, doctor and cards."""

import io
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import psutil
import pytest
from click.testing import CliRunner

from edge import settings
from edge.appliance import cards
from edge.appliance.access import codes
from edge.appliance.folder import Appliance
from edge.appliance.sites import site_ids
from edge.cli.main import main
from edge.health import doctor, machine
from edge.install.steps import Installer
from edge.jobs import new_cards
from edge.jobs.table import read_jobs
from edge.pilot.aircraft import Connection
from edge.settings import Settings, read_settings
from mission.plan import Region
from mission.planning.equipment import find_camera
from mission.planning.planner import PlanRequest, make_plan
from processing.errors import OverflightError
from tests.flights import survey
from tests.surveys import SURVEY, wait_for
from tests.webui.flying import planned_site
from webui.app import create_app


def overflight(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


def files(root):
    return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_it_shows_first_and_can_be_run_twice_and_undone(tmp_path):
    options = "install", "--root", tmp_path, "--hotspot", "Squad 2", "--https"
    shown = overflight(*options)
    assert (shown.exit_code, "Write /etc/systemd/system/overflight.target" in shown.stdout) == (2, True)
    assert files(tmp_path) == {}
    password = re.search(r"password (\w+)", overflight(*options, "--yes").stdout)[1]
    (mine := tmp_path / "etc/overflight/settings.toml").write_text("hot_c = 80\n")
    (photo := tmp_path / "var/lib/overflight/sites/a/photos/1.jpg").parent.mkdir(parents=True)
    photo.write_text("kept")
    first, again = files(tmp_path), overflight(*options, "--yes").stdout
    assert (files(tmp_path), "Write" in again, password in again) == (first, False, True)
    assert (tmp_path / "etc/NetworkManager/system-connections/overflight.nmconnection").stat().st_mode & 0o777 == 0o600
    assert "version" in subprocess.check_output([sys.executable, "-P", "-m", "edge.cli", "--version"], text=True)
    overflight("install", "--root", tmp_path, "--undo", "--yes")
    left = {"etc/sysusers.d/overflight.conf", *(str(each.relative_to(tmp_path)) for each in (mine, photo))}
    assert set(files(tmp_path)) == left
    assert "Nothing is installed" in overflight("install", "--root", tmp_path, "--undo").stdout
    assert "letters and digits" in overflight("install", "--root", tmp_path, "--hotspot", "a\npsk=x").stderr


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_finds_the_units_clean_and_confined(tmp_path):
    for step in Installer(tmp_path).install(None, False):
        step.do()
    units = sorted((tmp_path / "etc/systemd/system").iterdir())
    verdict = subprocess.run(["systemd-analyze", "verify", "--recursive-errors=no", *units], capture_output=True)
    assert (len(units), verdict.returncode, verdict.stderr) == (5, 0, b"")
    for unit in (each for each in units if each.suffix == ".service"):
        command = ["systemd-analyze", "security", "--offline=true", "--threshold=29", unit]
        assert subprocess.run(command, capture_output=True).returncode == 0


def test_the_commented_file_holds_every_default(tmp_path):
    text = re.sub(r"(?m)^# (\w+ = )", r"\1", Path(settings.__file__).with_suffix(".toml").read_text())
    (path := tmp_path / "settings.toml").write_text(text.upper().replace("TRUE", "true"), "utf-8-sig", newline="\r\n")
    assert (read_settings(path), read_settings(path).model_fields_set) == (Settings(), set(Settings.model_fields))


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("prot = 80", "prot, which is no setting. Use port"),
        ("port = 80", "wrong port"),
        ("host = everyone", "line 1"),
        ('names = ["a b {"]', "wrong names"),
        ("a = " + "[" * 5000, "not TOML"),
        ("#" * 70_000, "over 64 kB"),
    ],
    ids=lambda each: each[:20],
)
def test_a_wrong_setting_is_named(tmp_path, text, told):
    (path := tmp_path / "settings.toml").write_text(text)
    with pytest.raises(OverflightError, match=told):
        read_settings(path)


def test_doctor_gives_each_trouble_its_remedy(data, monkeypatch):
    Connection(connect="serial:///dev/ttyNONE0", photos="/dev/videoNONE").save(Appliance.open(data))
    monkeypatch.setattr(machine, "hottest_c", lambda: 97)
    monkeypatch.setattr(machine, "_EARLIEST_YEAR", 9999)
    monkeypatch.setattr(psutil, "sensors_battery", lambda: SimpleNamespace(percent=9, power_plugged=False))
    result = overflight("doctor", "--json")
    found = {each["name"]: each for each in json.loads(result.stdout)["checks"]}
    assert list(found) == ["Disk", "Memory", "Temperature", "Power", "Clock", "OpenGL", "Link", "Camera", "Settings"]
    states = [found[name]["state"] for name in ("Temperature", "Power", "Clock", "Link", "Camera")]
    assert (result.exit_code, states) == (1, ["poor", "poor", "fair", "poor", "poor"])
    assert all(each["remedy"] for each in found.values() if each["state"] != "good")


def test_a_support_bundle_has_the_logs_and_no_secret(data, tmp_path, monkeypatch):
    (path := tmp_path / "settings.toml").write_text('signing_passphrase = "open sesame"')
    monkeypatch.setenv("OVERFLIGHT_SETTINGS", str(path))
    monkeypatch.setattr(doctor, "_opengl", machine.clock)
    secrets = ["open sesame", "me:hunter2", "ab" * 16, *(code for code, _ in codes(Appliance.open(data)).values())]
    (data / "job.log").write_text("It broke: {} http://{}@camera /sources/a/{}/1 {} {}".format(*secrets))
    with ZipFile(io.BytesIO(create_app(Appliance(data)).test_client().get("/support.zip").data)) as bundle:
        text = " ".join(bundle.read(name).decode() for name in bundle.namelist())
    assert ("It broke" in text, "numpy" in text, [each for each in secrets if each in text]) == (True, True, [])


def test_a_card_that_is_plugged_in_goes_once_to_the_site_that_was_planned_there(
    clean_photos, data, tmp_path, monkeypatch
):
    appliance, mounts = Appliance.open(data), [shutil.copytree(clean_photos, tmp_path / "media" / "sda1")]
    monkeypatch.setattr(psutil, "disk_partitions", lambda: [SimpleNamespace(mountpoint=each) for each in mounts])
    monkeypatch.setattr(cards, "MOUNTED_UNDER", (tmp_path / "media",))
    monkeypatch.setattr(new_cards, "OUR_MOUNTS", tmp_path / "media")
    max(mounts[0].iterdir()).write_bytes(b"\xff\xd8")
    area = Region(tuple(map(tuple, SURVEY.frame.lon_lat([(0, 0), (60, 0), (0, 60)])[:, ::-1].tolist())))
    planned_site(appliance, make_plan(PlanRequest(camera=find_camera("simulator"), areas=(area,), height_m=40)), "Here")
    planned_site(appliance, survey(), "Elsewhere")
    wait_for(lambda: new_cards.map_new_cards(appliance) or read_jobs(appliance))
    mounts[0] = mounts[0].rename(tmp_path / "media" / "sdb1")
    wait_for(lambda: cards.albums(appliance)[mounts[0]])
    new_cards.map_new_cards(appliance)
    assert ([job.site for job in read_jobs(appliance)], site_ids(appliance)) == (["here"], ["elsewhere", "here"])
