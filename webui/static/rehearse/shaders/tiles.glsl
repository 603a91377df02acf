uniform sampler2D tiles, tileSlots;
uniform float tileColours;
uniform vec2 tileM; // Across a tile: beyond the map, and as detail.
uniform vec3 tileMean;

uint colourAt(ivec2 corner) {
  uvec2 parts = uvec2(corner & 0xFFFF) * uvec2(0x9E3779B1u, 0x85EBCA77u);
  uint mixed = parts.x ^ parts.y;
  mixed = (mixed ^ mixed >> 15) * 0x2C1B3C6Du;
  mixed = (mixed ^ mixed >> 12) * 0x297A2D39u;
  return (mixed >> 16) * uint(tileColours) >> 16;
}

// In tiles east and south. The mipmap is chosen by the ground's own steps, for the atlas's jump at each tile's edge.
vec3 tileAt(vec2 at) {
  ivec2 first = ivec2(floor(at));
  uint north = colourAt(first) * uint(tileColours) + colourAt(first + ivec2(1, 0));
  uint south = colourAt(first + ivec2(1, 1)) * uint(tileColours) + colourAt(first + ivec2(0, 1));
  vec2 slot = round(255.0 * texelFetch(tileSlots, ivec2(south, north), 0).gr);
  float side = tileColours * tileColours;
  return textureGrad(tiles, (slot + fract(at)) / side, dFdx(at) / side, dFdy(at) / side).rgb;
}
