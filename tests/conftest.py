import gc
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from edge.scene.run import make_scene
from processing.infrared.fast.gl import NoOpenGl, context
from processing.poses import features, matching
from processing.scene.cloud_file import CloudFile
from tests.films import save_film
from tests.hamlet import save_hamlet
from tests.sparing import built_once, remembering
from tests.surveys import SURVEY, Mapped, run_map

_UNTIMED = {"deadline": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile("seeded", derandomize=True, max_examples=60, database=None, **_UNTIMED)
settings.load_profile("seeded")
os.environ["OVERFLIGHT_NO_REFINE"] = "1"  # For the session's fixtures and every process too.


def pytest_collection_finish():
    """Spare the garbage collector all that has been imported: its rounds would stall a simulated flight."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def same_pixels_same_features():
    """Most maps are of the same pixels under other tags, and finding and comparing features is half of each."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(features, "sift", remembering(features.sift))
        patch.setattr(matching, "nearest_both_ways", remembering(matching.nearest_both_ways))
        yield


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """The appliance's data folder, so that no test touches the user's own."""
    monkeypatch.setenv("OVERFLIGHT_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(scope="session")
def clean_photos(tmp_path_factory):
    return built_once(tmp_path_factory, "photos", SURVEY.save)


@pytest.fixture(scope="session")
def clean_map(clean_photos, tmp_path_factory):
    return Mapped(built_once(tmp_path_factory, "clean", lambda folder: run_map(clean_photos, folder / "site")) / "site")


@pytest.fixture(scope="session")
def hamlet_site(tmp_path_factory):
    def build(folder):
        make_scene(folder / "site", CloudFile.open(save_hamlet(folder / "hamlet.laz")))

    return built_once(tmp_path_factory, "hamlet", build) / "site"


@pytest.fixture
def photos(clean_photos, tmp_path):
    """A copy of the survey's photos to spoil."""
    return shutil.copytree(clean_photos, tmp_path / "photos")


@pytest.fixture
def site(tmp_path):
    return tmp_path / "site"


@pytest.fixture
def film(tmp_path_factory):
    """A card with a video and its subtitles."""
    return built_once(tmp_path_factory, "film", save_film)


@pytest.fixture
def opengl():
    try:
        context()
    except NoOpenGl as error:
        pytest.skip(str(error))


@pytest.fixture(params=["fast", "reference"])
def engine(request):
    if request.param == "fast":
        request.getfixturevalue("opengl")
    return request.param
