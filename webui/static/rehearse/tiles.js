// The ground's Wang tiles, laid by a hash of their corners, as processing/tiling/corners.py lays them.
import { DataTexture, RepeatWrapping, RGFormat, TextureLoader, Vector2, Vector3 } from "three";
import { pause } from "../lib/paced.js";

const RETRY_MS = 3000;
const stored = (texture) => ({ value: Object.assign(texture, { needsUpdate: true }) });
const plain = (rgb) => stored(new DataTexture(new Uint8Array([...rgb, 255])));

export const paving = { tiles: plain([0, 0, 0]), tileSlots: plain([0, 0, 0]), tileColours: { value: 2 }, tileM: { value: new Vector2(1, 1) }, tileMean: { value: new Vector3() } };

// Until its atlas has come, the ground is of their mean colour.
export async function pave({ colours, slots, tile_m, detail_m, mean }, address) {
  paving.tiles.value = plain(mean).value;
  paving.tileSlots.value = Object.assign(stored(new DataTexture(new Uint8Array(slots), colours ** 2, colours ** 2, RGFormat)).value, { unpackAlignment: 1 });
  paving.tileColours.value = colours;
  paving.tileM.value.set(tile_m, detail_m);
  paving.tileMean.value.fromArray(mean).divideScalar(255);
  let atlas;
  while (!(atlas = await new TextureLoader().loadAsync(address).catch(() => null))) await pause(RETRY_MS);
  paving.tiles.value = Object.assign(atlas, { flipY: false, wrapS: RepeatWrapping, wrapT: RepeatWrapping, anisotropy: 4 });
}
