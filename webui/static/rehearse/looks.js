// How everything in the scene is shaded. Its pictures hold the survey day's own light, so level ground at noon gets 1.
import { Color, DataTexture, DoubleSide, LinearFilter, LinearMipmapLinearFilter, MathUtils, Matrix4, NoColorSpace, RedFormat, RepeatWrapping, ShaderMaterial, Vector3, Vector4 } from "three";
import { shaders } from "./shaders.js";
import { paving } from "./tiles.js";

const GRAIN_PX = 256;
const WHITE = Object.assign(new DataTexture(new Uint8Array([255, 255, 255, 255])), { needsUpdate: true });

function grain() {
  const values = Uint8Array.from({ length: GRAIN_PX ** 2 }, () => 255 * MathUtils.seededRandom());
  const filters = { magFilter: LinearFilter, minFilter: LinearMipmapLinearFilter, generateMipmaps: true, anisotropy: 4 };
  const tiling = { wrapS: RepeatWrapping, wrapT: RepeatWrapping, needsUpdate: true };
  return Object.assign(new DataTexture(values, GRAIN_PX, GRAIN_PX, RedFormat), filters, tiling);
}

const uniforms = (values) => Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { value }]));

export const shared = uniforms({
  towards: new Vector3(0, 1, 0),
  direct: new Vector3(),
  ambient: new Vector3(),
  haze: new Vector3(),
  hazeM: 1000,
  colourful: 1,
  depthOnly: false,
  shadowMap: null,
  shadowMatrix: new Matrix4(),
  shadowTexelM: 0,
  shed: WHITE,
  shedBox: new Vector4(),
  shedShown: false,
  grain: grain(),
});

// Colours stay as they are stored, all the way to the screen.
export const asStored = (texture) => Object.assign(texture, { colorSpace: NoColorSpace, anisotropy: 8, needsUpdate: true });

// `kind` is ground, built, land, plant, placed or photo.
export function look(kind, map, colour = new Color(1, 1, 1)) {
  const own = uniforms({ map: map ? asStored(map) : WHITE, colour });
  const vertexShader = shaders["look.vert"], fragmentShader = shaders.tiles + shaders["look.frag"];
  return new ShaderMaterial({ vertexShader, fragmentShader, defines: { [kind]: 1 }, uniforms: { ...shared, ...paving, ...own }, vertexColors: kind === "placed", side: DoubleSide });
}
