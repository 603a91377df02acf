// The sky, the sun, the moon and the bright stars, and the light that they give. It is how an eye that has adapted would find it, roughly.
import { AdditiveBlending, BufferGeometry, MathUtils, Mesh, PlaneGeometry, Points, ShaderMaterial, Vector3 } from "three";
import { byId, setText } from "../lib/dom.js";
import { shared } from "./looks.js";
import { shaders } from "./shaders.js";
import { ask, keptUp, onChange, show } from "./show.js";

const FULL_MOON = 2.4e-6, CLEAR_KM = 40, BRIGHT_STAR = -10.7;
const rgb = (...values) => new Vector3(...values);
const { smoothstep } = MathUtils;

// A mesh that fills the screen. Its fragment shader is given `ray`, the way through each pixel.
export function backdrop(fragmentShader, uniforms, options) {
  const vertexShader = shaders["backdrop.vert"];
  const material = new ShaderMaterial({ vertexShader, fragmentShader, uniforms, depthWrite: false, ...options });
  return Object.assign(new Mesh(new PlaneGeometry(2, 2), material), { frustumCulled: false, renderOrder: 1 });
}

// Each vertex is the way to a star, as long as it is bright.
function starsOf(uniforms) {
  const vertexShader = shaders["stars.vert"], fragmentShader = shaders["stars.frag"];
  const material = new ShaderMaterial({ vertexShader, fragmentShader, uniforms, depthWrite: false, blending: AdditiveBlending });
  return Object.assign(new Points(new BufferGeometry().setFromPoints([]), material), { frustumCulled: false, renderOrder: 1.5 });
}

export function skyOf(stage) {
  const own = { zenith: { value: rgb() }, sun: { value: rgb() }, moon: { value: rgb() }, clear: { value: 1 } };
  const minutesOf = (time) => 60 * time.slice(11, 13) + Number(time.slice(14, 16));
  const starry = starsOf({ hazeM: shared.hazeM, ...own });
  let day = null, halfHours = null;

  function light({ sun, moon, moonlight, stars }, { cloud = 10, visibility_km = CLEAR_KM, rain_mm_h = 0 }) {
    for (const [name, [east, north, up]] of Object.entries({ sun, moon })) own[name].value.set(east, up, -north).normalize();
    const [sunUp, moonUp] = [sun[2], moon[2]], dull = rain_mm_h || visibility_km < 1 ? 1 : (cloud / 100) ** 2;
    const daylight = smoothstep(sunUp, -0.22, 0.2) ** 2, bySun = sunUp > -0.01;
    const moonshine = Math.sqrt(Math.min(1, moonlight / FULL_MOON)) * smoothstep(moonUp, 0, 0.15);
    const reddened = rgb(...[0.025, 0.06, 0.13].map((depth) => Math.exp(-depth / (Math.max(sunUp, 0) + 0.04))));
    const strength = bySun ? 0.95 * smoothstep(sunUp, -0.01, 0.03) : 0.16 * moonshine * (1 - smoothstep(sunUp, -0.15, -0.05));
    shared.towards.value.copy(own[bySun ? "sun" : "moon"].value);
    shared.direct.value.copy(bySun ? reddened : rgb(0.75, 0.85, 1)).multiplyScalar(strength * (1 - dull));
    const between = (night, clear, overcast) => night.lerp(clear.lerp(overcast, dull), daylight);
    const glow = (1 + 1.5 * moonshine) * (1 - dull / 2), shown = (linear) => linear.toArray().map((each) => each ** (1 / 2.2));
    shared.ambient.value.copy(between(rgb(0.016, 0.02, 0.032).multiplyScalar(glow), rgb(0.4, 0.44, 0.52), rgb(0.75, 0.76, 0.8)));
    shared.haze.value.fromArray(shown(between(rgb(0.003, 0.004, 0.008).multiplyScalar(glow), rgb(0.6, 0.7, 0.82), rgb(0.6, 0.62, 0.65))));
    own.zenith.value.fromArray(shown(between(rgb(0.0004, 0.0008, 0.003).multiplyScalar(glow), rgb(0.09, 0.24, 0.66), rgb(0.45, 0.47, 0.5))));
    shared.hazeM.value = 1000 * visibility_km / 3.9;
    shared.colourful.value = 0.25 + 0.75 * smoothstep(sunUp, -0.15, 0);
    own.clear.value = 1 - dull;
    starry.geometry.dispose();
    starry.geometry = new BufferGeometry().setFromPoints(stars.map(([east, north, up, log]) => rgb(east, up, -north).setLength(10 ** (0.35 * (log - BRIGHT_STAR)))));
    const about = (name, up) => up > 0 ? `${name} ${MathUtils.radToDeg(Math.asin(up)).toFixed(0)}° up` : `${name} down`;
    const lit = Math.round(50 * (1 - own.sun.value.dot(own.moon.value)));
    setText(byId("heavens"), `${about("Sun", sunUp)}. ${about("Moon", moonUp)}, ${lit}% lit.`);
    stage.relight();
  }

  onChange(["time", "weather"], keptUp(byId("heavens"), async () => {
    const { time, weather } = show, wanted = time.slice(0, 10) + time.slice(16);
    if (wanted !== day) [halfHours, day] = [(await ask(`heavens?${new URLSearchParams({ time })}`)).half_hours, wanted];
    light(halfHours[Math.floor(minutesOf(time) / 30)], weather);
  }));
  return backdrop(shaders["sky.frag"], { haze: shared.haze, hazeM: shared.hazeM, ...own }).add(starry);
}
