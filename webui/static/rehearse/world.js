// The clean scene or the photo model. It opens with small pictures, and fetches sharper ones for what is near.
import { Box3, Group, Raycaster, TextureLoader } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { sitePage } from "../lib/api.js";
import { pause } from "../lib/paced.js";
import { embeddedPictures, SiteTiles } from "../model/tiles.js";
import { asStored, look } from "./looks.js";
import { Plants } from "./plants.js";
import { Terrain } from "./terrain.js";
import { pave } from "./tiles.js";

const MOST_TRIANGLES = 290000, RETRY_MS = 3000;
// Of the two sharper levels: how near a patch must be, in its own widths, and how many a phone's memory holds.
const LEVELS = [{ widths: 3.5, most: 16 }, { widths: 0.5, most: 5 }];

export class World extends Group {
  tiles = null;
  // The placed objects, which the Place tab adds.
  props = null;
  #solid = new Group();
  #plants;
  #patches;
  #fetching = false;
  #raycaster = new Raycaster();

  static async load(index, redraw) {
    const address = (name) => sitePage(`rehearsal/${index.version}/${name}`);
    const { scene } = await new GLTFLoader().register(embeddedPictures).loadAsync(address("first.glb"));
    return new World(scene.children, index, address, redraw);
  }

  constructor(meshes, index, address, redraw) {
    super();
    Object.assign(this, { address, redraw });
    pave(index.tiles, address("tiles.jpg")).then(redraw);
    const of = (...kinds) => meshes.filter(({ userData }) => kinds.includes(userData.kind));
    const [solid, land, plants] = [of("ground", "built"), of("land"), of("plant")];
    this.terrain = new Terrain(of("ground").map(({ geometry }) => geometry), index);
    for (const mesh of [...solid, ...land]) mesh.material = look(mesh.userData.kind, mesh.material.map);
    this.#patches = solid.map((mesh) => {
      const box = new Box3().setFromObject(mesh), widthM = Math.max(box.max.x - box.min.x, box.max.z - box.min.z, 30);
      return { mesh, box, widthM, first: mesh.material.uniforms.map.value, level: 0 };
    });
    this.add(this.#solid.add(...solid), this.#plants = new Plants(plants, index.plants), ...land);
    this.box = new Box3().setFromObject(this.#solid);
    this.spareTriangles = [...solid, ...land].reduce((left, { geometry }) => left - geometry.index.count / 3, MOST_TRIANGLES);
  }

  get busy() {
    return this.tiles ? this.tiles.busy : this.#fetching;
  }

  // Null goes back to the clean scene.
  showPhotos(version, camera) {
    this.tiles?.dispose();
    this.tiles = version && new SiteTiles(version, this.redraw);
    if (!this.tiles) return;
    this.tiles.setCamera(camera);
    this.tiles.addEventListener("load-model", ({ scene }) =>
      scene.traverse((each) => {
        if (each.isMesh) each.material = look("photo", each.material.map);
      }));
    this.add(this.tiles.group);
  }

  // Where a ray first meets anything but a plant, if it does.
  meet(origin, direction) {
    this.#raycaster.set(origin, direction);
    return this.#raycaster.intersectObject(this.#solid)[0]?.point;
  }

  // Shadows are always the clean scene's.
  readyShadows(sunCamera, eye) {
    this.#choose(false);
    this.#plants.choose(sunCamera, eye, this.spareTriangles);
  }

  ready(camera, renderer) {
    this.#choose(Boolean(this.tiles));
    this.tiles?.setResolutionFromRenderer(camera, renderer);
    this.tiles?.update();
    if (this.tiles) return;
    this.#plants.choose(camera, camera.position, this.spareTriangles);
    this.#sharpen(camera.position);
  }

  #choose(photos) {
    this.#solid.visible = this.#plants.visible = !photos;
    if (this.tiles) this.tiles.group.visible = photos;
  }

  // One at a time, and the nearest first. A level is kept a little further out than it is fetched.
  async #sharpen(eye) {
    if (this.#fetching) return;
    for (const patch of this.#patches) patch.widths = patch.box.distanceToPoint(eye) / patch.widthM;
    this.#patches.sort((a, b) => a.widths - b.widths);
    const wanted = ({ widths, level }, rank) =>
      LEVELS.filter((each, at) => level > at ? widths < 1.5 * each.widths && rank < each.most + 2 : widths < each.widths && rank < each.most).length;
    const rank = this.#patches.findIndex((patch, rank) => wanted(patch, rank) !== patch.level), patch = this.#patches[rank];
    if (!patch) return;
    this.#fetching = true;
    const level = wanted(patch, rank), { map } = patch.mesh.material.uniforms;
    try {
      const picture = level ? await new TextureLoader().loadAsync(this.address(`${patch.mesh.userData.patch}-${level}.jpg`)) : patch.first;
      if (map.value !== patch.first) map.value.dispose();
      [map.value, patch.level] = [level ? Object.assign(asStored(picture), { flipY: false }) : picture, level];
    } catch {
      await pause(RETRY_MS);
    }
    this.#fetching = false;
    this.redraw();
  }
}
