import subprocess
from pathlib import Path

import pytest

from edge.cli.main import main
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


def test_map_prints_the_verdict(clean_map, clean_photos):
    run = subprocess.run(
        [OVERFLIGHT, "map", clean_photos, "--out", clean_map.site, "--quality", "live"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "12 of 12 photos are on the map" in run.stdout
    assert clean_map.report["summary"] in run.stdout
