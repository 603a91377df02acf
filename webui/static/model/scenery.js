// The clean scene, scene.glb. It offers a viewer what SiteTiles does.
import { Box3, DirectionalLight, EventDispatcher, FrontSide, Group, HemisphereLight, InstancedMesh, Raycaster } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { sitePage } from "../lib/api.js";
import { embeddedPictures } from "./tiles.js";

const RETRY_MS = 3000;

// Plants of one shape and tint are drawn at once.
function instanced(trees) {
  const families = new Map();
  trees.updateMatrixWorld(true);
  trees.traverse((each) => {
    if (!each.isMesh) return;
    const key = `${each.geometry.id}/${each.material.id}`;
    families.set(key, families.get(key) ?? []).get(key).push(each);
  });
  return [...families.values()].map((family) => {
    const mesh = new InstancedMesh(family[0].geometry, family[0].material, family.length);
    family.forEach(({ matrixWorld }, index) => mesh.setMatrixAt(index, matrixWorld));
    if (mesh.material.side !== FrontSide) mesh.material.onBeforeCompile = lightBothSidesAlike;
    return mesh;
  });
}

// A leaf's normal points out of its crown, whichever side of it is seen.
function lightBothSidesAlike(shader) {
  const chunk = "#include <normal_fragment_begin>";
  shader.fragmentShader = shader.fragmentShader.replace(chunk, `${chunk}\nnormal = normalize(vNormal);`);
}

export class SiteScenery extends EventDispatcher {
  group = new Group();
  box = null;
  failing = false;
  #solid = [];
  #raycaster = new Raycaster();
  #retry = null;
  #disposed = false;

  constructor(version, onChange) {
    super();
    // The pictures hold the day's own light, so this only rounds the shapes.
    const sun = new DirectionalLight(0xffffff, 1);
    sun.position.set(-1, 2, 1.5);
    this.group.add(sun, new HemisphereLight(0xffffff, 0xb8b4a8, 2.4));
    this.#load(sitePage(`products/scene.glb?v=${version}`), onChange);
  }

  get busy() {
    return !this.box;
  }

  // Where a ray first meets anything but a plant, if it does.
  meet(origin, direction) {
    this.#raycaster.set(origin, direction);
    return this.#raycaster.intersectObjects(this.#solid)[0]?.point;
  }

  dispose() {
    this.#disposed = true;
    clearTimeout(this.#retry);
    this.group.removeFromParent().traverse(({ geometry, material }) => {
      for (const each of [geometry, material, material?.map]) each?.dispose();
    });
  }

  async #load(url, onChange) {
    const loaded = await new GLTFLoader().register(embeddedPictures).loadAsync(url).catch(() => null);
    if (this.#disposed) return;
    this.failing = !loaded;
    if (loaded) {
      const trees = loaded.scene.getObjectByName("trees");
      this.#solid = loaded.scene.children.filter((each) => each !== trees);
      this.group.add(...this.#solid, ...instanced(trees)).updateMatrixWorld(true);
      this.box = new Box3().setFromObject(this.group);
      this.dispatchEvent({ type: "ready" });
    } else this.#retry = setTimeout(() => this.#load(url, onChange), RETRY_MS);
    onChange();
  }
}
