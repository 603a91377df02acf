// The site's orthophoto as it grows, with its photos' places and their provisional pictures.
import { PhotoLayers } from "./photos.js";
import { addRaster, layerUrl } from "./tiled.js";

export function showOrtho(map, { cameras = true } = {}) {
  addRaster(map, "ortho", layerUrl("ortho"), "top-of-ortho");
  const photos = new PhotoLayers(map);
  photos.showCameras(cameras);
  return photos;
}
