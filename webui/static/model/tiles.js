// A site's 3D Tiles, in the site's own frame: x east, y up and z south, in metres from that frame's origin.
import { TilesRenderer } from "3d-tiles-renderer";
import { Box3, LinearFilter, Raycaster, Texture } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { sitePage } from "../lib/api.js";

const MOST_BYTES = 256 * 2 ** 20, KEPT_BYTES = 192 * 2 ** 20;
const ERROR_PX = 4;
// Of a browser's six connections, some stay free for news and for an order to the aircraft.
const DOWNLOADS = 3, PARSES = 2;
const RETRY_MS = 3000;
const ANISOTROPY = 4, GL_LINEAR = 9729;

// The stock loader fetches a tile's picture from a blob: address, which the content-security policy forbids.
export const embeddedPictures = (parser) => ({
  name: "embedded pictures",
  loadTexture(index) {
    const { source, sampler } = parser.json.textures[index], { bufferView, mimeType } = parser.json.images[source];
    if (bufferView === undefined) return null;
    return parser.getDependency("bufferView", bufferView).then(async (bytes) => {
      const texture = new Texture(await createImageBitmap(new Blob([bytes], { type: mimeType }), { premultiplyAlpha: "none" }));
      if (parser.json.samplers?.[sampler]?.minFilter === GL_LINEAR) {
        Object.assign(texture, { minFilter: LinearFilter, generateMipmaps: false });
      }
      return Object.assign(texture, { flipY: false, anisotropy: ANISOTROPY, needsUpdate: true });
    });
  },
});

export class SiteTiles extends TilesRenderer {
  #raycaster = Object.assign(new Raycaster(), { firstHitOnly: true });
  #retry = null;
  #failed = new Set();

  constructor(version, onChange) {
    super(new URL(sitePage("products/tiles/tileset.json"), location.href).href);
    this.errorTarget = ERROR_PX;
    Object.assign(this.lruCache, { maxBytesSize: MOST_BYTES, minBytesSize: KEPT_BYTES });
    this.downloadQueue.maxJobsPerOrigin = DOWNLOADS;
    this.parseQueue.maxJobs = PARSES;
    this.group.rotation.x = -Math.PI / 2;
    this.group.updateMatrixWorld(true);
    this.manager.addHandler(/\.gl(b|tf)$/, new GLTFLoader(this.manager).register(embeddedPictures));
    this.registerPlugin({ preprocessURL: (url) => Object.assign(new URL(url), { search: `v=${version}` }).href });
    this.addEventListener("load-root-tileset", () => this.dispatchEvent({ type: "ready" }));
    this.addEventListener("needs-update", onChange);
    this.addEventListener("load-error", ({ tile }) => {
      this.#failed.add(tile);
      this.#retry ??= setTimeout(() => this.#tryAgain(onChange), RETRY_MS);
      onChange();
    });
  }

  // The root's transform would carry the model off to its place on the globe.
  preprocessNode(tile, folder, parent = null) {
    if (!parent) delete tile.transform;
    super.preprocessNode(tile, folder, parent);
  }

  get box() {
    const box = new Box3();
    this.getBoundingBox(box);
    return box.applyMatrix4(this.group.matrixWorld);
  }

  get failing() {
    return this.#failed.size > 0;
  }

  get busy() {
    return !this.root || this.stats.queued + this.stats.downloading + this.stats.parsing > 0;
  }

  // Tiles that a full cache turned away can be asked for again, for others have been dropped since.
  get hasRoomAgain() {
    return this.stats.refused > 0 && !this.lruCache.isFull();
  }

  // Where a ray first meets the model, if it does.
  meet(origin, direction) {
    this.#raycaster.set(origin, direction);
    return this.#raycaster.intersectObject(this.group)[0]?.point;
  }

  dispose() {
    clearTimeout(this.#retry);
    super.dispose();
  }

  #tryAgain(onChange) {
    for (const tile of this.#failed) this.lruCache.remove(tile);
    this.resetFailedTiles();
    this.#failed.clear();
    this.#retry = null;
    onChange();
  }
}
