// The site's orthophoto as it grows, with its photos' places and their provisional pictures.
import { watchNight } from "../lib/dom.js";
import { PhotoLayers } from "./photos.js";
import { addRaster, layerUrl } from "./tiled.js";

const UNDER_ROUTE_AT_NIGHT = 0.55;

// At night only brightness tells a route from the ground, so `underRoute` dims the ground then.
export function showOrtho(map, { cameras = true, underRoute = false } = {}) {
  addRaster(map, "ortho", layerUrl("ortho"), "top-of-ortho");
  if (underRoute) {
    watchNight((night) => map.setPaintProperty("ortho", "raster-brightness-max", night ? UNDER_ROUTE_AT_NIGHT : 1));
  }
  const photos = new PhotoLayers(map);
  photos.showCameras(cameras);
  return photos;
}
