import os
import shutil

import pytest
from hypothesis import settings

from tests.surveys import SURVEY, run_map

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
os.environ["OVERFLIGHT_NO_REFINE"] = "1"  # For the session's fixtures and every process too.


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """The appliance's data folder, so that no test touches the user's own."""
    monkeypatch.setenv("OVERFLIGHT_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(scope="session")
def clean_photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    SURVEY.save(folder)
    return folder


@pytest.fixture(scope="session")
def clean_map(clean_photos, tmp_path_factory):
    return run_map(clean_photos, tmp_path_factory.mktemp("clean") / "site")


@pytest.fixture
def photos(clean_photos, tmp_path):
    """A copy of the survey's photos to spoil."""
    return shutil.copytree(clean_photos, tmp_path / "photos")


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"
