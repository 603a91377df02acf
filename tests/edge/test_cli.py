import subprocess
from contextlib import nullcontext
from pathlib import Path

import pytest
from click.testing import CliRunner

from edge.cli.main import main
from edge.jobs.due import NO_REFINE
from tests.surveys import OVERFLIGHT

MANUAL = Path(__file__).parents[2] / "docs" / "commands.md"


@pytest.mark.parametrize("name", main.commands)
def test_every_command_has_an_example_and_a_manual(name):
    assert f"overflight {name}" in main.commands[name].help.partition("Example:")[2]
    section = MANUAL.read_text().partition(f"## overflight {name}")[2].partition("\n## ")[0]
    for option in (option for parameter in main.commands[name].params for option in parameter.opts if option[0] == "-"):
        assert option in section


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("map absent --out site", "does not exist"),
        ("map empty --out site", "no photos"),
        ("map one", "--out"),
        ("map one --out site", "at least two usable photos"),
        ("map one --out one/a.jpg/site", "Not a directory"),
        ("map one --out site --pace -1", "--pace"),
        ("map one --out site --pace nan", "--pace"),
        ("map one --out site --geo one/a.jpg", "coordinate system"),
        ("map one --out damaged", "cannot be opened"),
        ("map one --out mine", "not a site"),
        ("serve empty", "not a site"),
        ("serve damaged", "cannot be opened"),
    ],
)
def test_bad_input_gets_one_plain_message(tmp_path, arguments, expected):
    for folder in ("empty", "one", "damaged", "mine/products"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "one" / "a.jpg").write_text("text")
    (tmp_path / "damaged" / "site.db").write_text("not a database" * 100)
    run = subprocess.run([OVERFLIGHT, *arguments.split()], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert run.returncode == 2
    (message,) = run.stderr.splitlines()
    assert expected in message


@pytest.mark.parametrize("finishing", [True, False])
def test_the_demo_waits_for_a_model_only_if_one_is_coming(tmp_path, monkeypatch, finishing):
    (settings := tmp_path / "settings.toml").write_text(f"finish_models = {str(finishing).lower()}\n")
    monkeypatch.setenv("OVERFLIGHT_SETTINGS", str(settings))
    monkeypatch.delenv(NO_REFINE)
    waits = []
    stand_ins = {
        "edge.demo.write_demo_plan": lambda site: site / "survey.plan",
        "edge.demo.showing": lambda *_: nullcontext("the page"),
        "edge.cli.outcome.fly_and_report": lambda _job, _yes, _json, serve: serve() or 0,
        "edge.demo.end_in_infrared": lambda *_: waits.append("model"),
        "signal.pause": lambda: waits.append("Ctrl-C"),
        "signal.signal": lambda *_: None,
    }
    for name, stand_in in stand_ins.items():
        monkeypatch.setattr(name, stand_in)
    run = CliRunner().invoke(main, ["demo", "--out", str(tmp_path / "site")], catch_exceptions=False)
    assert (run.exit_code, waits) == (0, ["model", "Ctrl-C"] if finishing else ["Ctrl-C"])
    assert ("Its model" in run.stderr) == finishing


def test_map_prints_the_verdict(clean_map, clean_photos):
    run = subprocess.run(
        [OVERFLIGHT, "map", clean_photos, "--out", clean_map.site, "--quality", "live"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "12 of 12 photos are on the map" in run.stdout
    assert clean_map.report["summary"] in run.stdout
