// The text of each file in shaders/, by its name. They must be loaded before any material is made.
const NAMES = ["backdrop.vert", "look.frag", "look.vert", "pane.frag", "ribbon.frag", "ribbon.vert", "sky.frag", "stars.frag", "stars.vert", "tiles"];

export const shaders = {};

async function load(name) {
  const answer = await fetch(`/static/rehearse/shaders/${name}.glsl`);
  if (!answer.ok) throw new Error(`The shader ${name} did not come.`);
  return answer.text();
}

export const loadShaders = () => Promise.all(NAMES.map(async (name) => shaders[name] ??= await load(name)));
