import shutil
from types import SimpleNamespace

import pytest

from edge.appliance.folder import Appliance
from edge.planning.desk import planner
from edge.site.folder import Site
from tests.sparing import built_once
from tests.webui.browsing import CHROMIUM, browsing, serving
from tests.webui.revisit import revisit
from webui.app import create_app


@pytest.fixture
def appliance(data):
    return Appliance.open(data)


@pytest.fixture
def mapped(appliance, clean_map):
    """The id of a copy of the finished site."""
    return shutil.copytree(clean_map.site, appliance.sites / "farm").name


@pytest.fixture
def client(appliance):
    """On this computer, and so an operator."""
    client = create_app(appliance).test_client()
    client.environ_base["HTTP_X_OVERFLIGHT"] = "1"
    return client


@pytest.fixture
def server(appliance):
    with serving(appliance) as server:
        yield server


@pytest.fixture
def browser(server):
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with browsing(server) as browser:
        yield browser


@pytest.fixture
def one_cutter(monkeypatch):
    """Maps are cut by the planner's process, for starting one for each takes longer than the cutting."""
    shared = SimpleNamespace(call=planner.call, close=lambda: None)
    monkeypatch.setattr("edge.maps.library.Worker", lambda *_, **__: shared)


@pytest.fixture(scope="session")
def twice_mapped(clean_map, tmp_path_factory):
    def build(folder):
        revisit(shutil.copytree(clean_map.site, folder / "site"), folder / "photos")

    return built_once(tmp_path_factory, "twice", build) / "site"


@pytest.fixture
def revisited(appliance, twice_mapped):
    """The site "farm" with two surveys."""
    return Site(shutil.copytree(twice_mapped, appliance.sites / "farm"))
