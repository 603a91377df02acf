"""Placing objects, and making the ground's tiles."""

import io
import json
import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from edge.export.archive import import_site
from edge.export.run import export_site
from edge.health.checkup import check_site
from edge.site.folder import Site
from edge.site.placed import read_placings
from processing.export.subject import Choices
from processing.tiling.corners import in_atlas
from processing.tiling.tileset import TileSet
from tests.hamlet import FRAME
from tests.tiles import meadow
from tests.webui.browsing import assert_usable, on_map, wait_on
from tests.webui.rehearsing import inside, press, rehearse, tap, until
from tests.yard import ies_file

API, LAWN = "/api/sites/hamlet", FRAME.lon_lat((-10, -30)).tolist()


@pytest.fixture
def hamlet(appliance, hamlet_site):
    return Site(shutil.copytree(hamlet_site, appliance.sites / "hamlet"))


def png(pixels):
    Image.fromarray(pixels).save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def test_objects_lights_and_tiles_are_kept_and_travel_with_the_site(client, hamlet, tmp_path):
    assert "cut off" in client.post(f"{API}/lights?name=a.ies", data=ies_file()[:-3]).json["error"]
    added = client.post(f"{API}/lights?name=../<Mast>.IES", data=ies_file()).json
    assert added["added"] == added["diagrams"][-1] == "Mast.ies"
    lamp = {"kind": "lamp", "points": [LAWN], "diagram": "Mast.ies"}
    for change, cause in (({"spectrum": "pink"}, "no light 'pink'"), ({"points": [LAWN[::-1]]}, "far from the site")):
        assert cause in client.put(f"{API}/placed/a", json=lamp | change).json["error"]
    for name in "ab":
        client.put(f"{API}/placed/{name}", json=lamp)
    assert [each["id"] for each in client.delete(f"{API}/placed/a").json["placed"]] == ["b"]

    (sample, labels), recipe = meadow(96), {"width_m": 0.96, "colours": 2, "mapped": True}
    client.put(f"{API}/ground/files/sample", data=png(sample))
    client.put(f"{API}/ground/files/materials", data=png(labels[:90]))
    assert "The material map is 96 x 90" in client.post(f"{API}/ground/draft", json=recipe).json["error"]
    assert "not all on the map" in client.post(f"{API}/ground/draft", json={"at": LAWN, "width_m": 99}).json["error"]
    assert "12 m across" in client.post(f"{API}/ground/draft", json={"at": LAWN, "width_m": 3}).json["error"]
    client.put(f"{API}/ground/files/materials", data=png(labels))
    draft = client.post(f"{API}/ground/draft", json=recipe).json["draft"]
    assert [each["name"] for each in draft["materials"]][:2] == ["grass", "soil"]
    client.put(f"{API}/ground/draft/materials", json={"names": ["snow", "soil", "rock"]})
    assert client.put(f"{API}/ground/chosen").json["draft"]["in_use"]

    export_site(hamlet.root, "site", tmp_path / "site.zip", Choices())
    import_site(tmp_path / "site.zip", (copy := Site(tmp_path / "copy")).root)
    assert read_placings(copy)["b"].prop(copy, FRAME).light[0].peak == 1000
    assert TileSet.load(copy.ground_tiles).names == ("snow", "soil", "rock")
    client.put(f"{API}/ground/draft/materials", json={"names": ["mud", "soil", "rock"]})
    (hamlet.cache / "tiling" / "draft.json").unlink()
    reopened = client.get(f"{API}/ground").json["draft"]
    assert (reopened["in_use"], reopened["materials"][0]["name"]) == (True, "snow")
    assert client.delete(f"{API}/ground/chosen").json["chosen"] is False


def test_a_lamp_has_the_very_file_that_it_names_and_check_misses_it(client, hamlet, monkeypatch):
    monkeypatch.setattr("edge.site.lights.MOST_LIGHT_FILES", 2)
    for name, peak in (("mast.ies", 10), ("Mast.ies", 20), ("Mast.ies", 30)):
        assert client.post(f"{API}/lights?name={name}", data=ies_file(rows=((peak, 0),))).json["added"] == name
    assert "at most" in client.post(f"{API}/lights?name=third.ies", data=ies_file()).json["error"]
    client.put(f"{API}/placed/a", json={"kind": "lamp", "points": [LAWN], "diagram": "Mast.ies"})
    assert read_placings(hamlet)["a"].light(hamlet)[0].peak == 30
    shutil.rmtree(hamlet.lights)
    (fault,) = check_site(hamlet.root, lambda *_: None)["damaged"]
    assert "no light 'Mast.ies' for a placed lamp" in fault


def test_a_damaged_file_of_placed_objects_is_named_and_left_alone(client, hamlet):
    (path := hamlet.root / "placed.json").write_text(text := json.dumps({"format": 2}))
    assert (
        "placed.json is damaged" in client.put(f"{API}/placed/a", json={"kind": "fire", "points": [LAWN]}).json["error"]
    )
    assert path.read_text() == text


_LAID = """async () => {
  const [three, { paving }] = await Promise.all([import("three"), import("/static/rehearse/tiles.js")]);
  const { shaders } = await import("/static/rehearse/shaders.js");
  const side = paving.tileColours.value ** 2, { renderer } = document.getElementById("scene").parts.stage;
  const numbered = Uint8Array.from({ length: 4 * side * side }, (_, at) => at >> 2);
  const tiles = { value: Object.assign(new three.DataTexture(numbered, side, side), { needsUpdate: true }) };
  const material = new three.ShaderMaterial({
    uniforms: { ...paving, tiles },
    vertexShader: "void main() { gl_Position = vec4(position, 1); }",
    fragmentShader: shaders.tiles + "void main() { gl_FragColor = vec4(tileAt(gl_FragCoord.xy - 4.0), 1); }",
  });
  const target = new three.WebGLRenderTarget(8, 8), pixels = new Uint8Array(256);
  renderer.setRenderTarget(target);
  renderer.render(new three.Mesh(new three.PlaneGeometry(2, 2), material), new three.Camera());
  renderer.readRenderTargetPixels(target, 0, 0, 8, 8, pixels);
  return [paving.tileColours.value, [...pixels.filter((_, at) => at % 4 === 0)]];
}"""


def test_a_vehicle_is_placed_and_driven_on_ground_whose_tiles_lie_as_the_appliance_s_do(browser, hamlet):
    page = rehearse(browser)
    colours, numbers = page.evaluate(_LAID)
    cells = (in_atlas(np.indices((8, 8)).T - 3.5, colours) * colours**2).astype(int)
    assert numbers == (cells @ (1, colours**2)).ravel().tolist()
    press(page, "Route")
    page.get_by_label("Way", exact=True).select_option("drawn")
    for x in (-20, 20):
        tap(page, x, -14.5)
    press(page, "Place")
    tap(page, -10, -30)
    expect(page.locator("#placed")).to_have_text("Vehicle 1, running")
    page.get_by_label("Engine running").uncheck()
    expect(page.locator("#placed")).to_have_text("Vehicle 1, cold")
    press(page, "Take the route")
    expect(page.locator("#placed")).to_have_text("Vehicle 1, on a route")
    assert_usable(page)
    page.get_by_label("Action's timeline").fill("10")
    until(page, "show.seconds === 10")
    x, _, south, turn = inside(page, "stage.world.props.children.flatMap((e) => [...e.position, e.rotation.y])")
    assert (x, south, turn) == pytest.approx((10, 14.5, np.pi / 2), abs=1.2)


@pytest.mark.slow
def test_tiles_are_made_from_the_map_and_one_is_remade(browser, hamlet):
    page = browser.open("/sites/hamlet/ground")
    wait_on(page, "#map", "({ map }) => map?.getZoom() > 15")
    page.locator("#map canvas").first.tap(position=on_map(page, f"map.project({LAWN})"))
    page.get_by_label("Colours").select_option("2")
    press(page, "Make tiles")
    expect(page.locator("#about")).to_contain_text("16 tiles")
    press(page, "Tiles")
    page.locator("#picture").tap()
    assert_usable(page)
    before = TileSet.load(draft := hamlet.cache / "tiling" / "draft.npz")
    with page.expect_response("**/draft/tiles/*"):
        press(page, "Remake it")
    changed, corners = (
        TileSet.load(draft).sources != before.sources,
        tuple(map(int, page.locator("#tile").input_value())),
    )
    assert changed[before.window(corners)].sum() == changed.sum() > 0
    press(page, "Use for this site")
    expect(page.locator("#in-use")).to_have_text("This site uses these tiles.")
