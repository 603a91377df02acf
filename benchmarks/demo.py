"""The demo, from the command to the finished map."""

import json

from PIL import Image

from benchmarks.measure import overflight
from mission.formats.tlog import read_triggers


def demo(_, work):
    site = work / "site"
    run = overflight("demo", "--no-serve", "--out", site).wait()
    report = json.loads((site / "products" / "report.json").read_text())
    with Image.open(next((site / "photos").iterdir())) as photo:
        megapixels = photo.width * photo.height / 1e6
    (flight,) = read_triggers(site.glob("surveys/1/*.tlog"))
    flying_s = flight.heard_flying_s()
    return {
        "wall, s": run.wall_s,
        "flight time by the aircraft's clock, s": flying_s[-1] - flying_s[0],
        "megapixels": megapixels,
        "solved": f"{report['registered']} of {report['photos']}",
        "triggers in the log": len(flight.triggers),
        "verdict": report["verdict"],
    }
