import shutil

import pytest

from edge.appliance.folder import Appliance
from tests.webui.browsing import CHROMIUM, browsing, serving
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
