"""Spoilt and oversized files of every kind that users bring."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from tests.parsers import crashes, samples


def test_a_spoilt_file_is_read_or_refused(tmp_path, clean_photos):
    for name, (data, read) in samples(tmp_path, min(clean_photos.iterdir())).items():
        assert list(crashes(tmp_path / name, data, read, np.random.default_rng(0), 120)) == [], name


def test_a_file_past_a_limit_is_refused_within_a_cap_on_memory_and_time(tmp_path, clean_photos):
    command = [sys.executable, "-m", "tests.limits", tmp_path, min(clean_photos.iterdir())]
    outcomes = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[3]))
    assert len(outcomes) > 20
    assert [name for name, (refusal, _) in outcomes.items() if not refusal] == []
