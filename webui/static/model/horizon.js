// The land round the site, if a DEM is loaded. It is only scenery: nothing is measured on it.
import { Box3, MeshBasicMaterial, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { sitePage } from "../lib/api.js";
import { embeddedPictures } from "./tiles.js";

// Null if there is none. Its picture is already shaded.
export async function loadHorizon() {
  const loaded = await new GLTFLoader().register(embeddedPictures).loadAsync(sitePage("horizon.glb")).catch(() => null);
  if (!loaded) return null;
  const [mesh] = loaded.scene.children;
  mesh.material = new MeshBasicMaterial({ map: mesh.material.map });
  return Object.assign(mesh, { reachM: new Box3().setFromObject(mesh).getSize(new Vector3()).length() });
}
