// Wang tiles, laid by a hash of their corners: see tiling/corners.py and paving.py.

uniform sampler2D tiles;
uniform usampler2D tile_slots;
uniform vec4 tile_figures;  // The colours, a tile's texels, and a texel's metres beyond the map and on it.
uniform vec4 tile_kinds;

uint colour_at(ivec2 corner) {
    uvec2 parts = uvec2(corner & 0xFFFF) * uvec2(0x9E3779B1u, 0x85EBCA77u);
    uint mixed = parts.x ^ parts.y;
    mixed = (mixed ^ mixed >> 15) * 0x2C1B3C6Du;
    mixed = (mixed ^ mixed >> 12) * 0x297A2D39u;
    return (mixed >> 16) * uint(tile_figures.x) >> 16;
}

// How strongly the tiles show, the metres across their texel, and those across the pixel.
vec3 paving_at(Spot spot, float paved) {
    float width = spot.width * pow(max(abs(dot(spot.way, spot.normal)), 0.01), -SLANTING);
    float near = paved / ON_MAP * clamp((GONE_M - width) / (GONE_M - FULL_M), 0.0, 1.0);
    return vec3(paved > (ON_MAP + BEYOND) / 2.0 ? vec2(1.0, tile_figures.z) : vec2(near, tile_figures.w), width);
}

// The tone, and the shares of the second to the fourth material.
vec4 tile_at(Spot spot, float paved, uint kind) {
    vec3 paving = paving_at(spot, paved);
    vec2 at = (eye.xy + spot.place.xy) * vec2(1.0, -1.0) / (paving.y * tile_figures.y);
    ivec2 first = ivec2(floor(at));
    uint north = colour_at(first) * uint(tile_figures.x) + colour_at(first + ivec2(1, 0));
    uint south = colour_at(first + ivec2(1, 1)) * uint(tile_figures.x) + colour_at(first + ivec2(0, 1));
    uint slot = texelFetch(tile_slots, ivec2(south, north), 0).r;
    vec2 in_atlas = (vec2(slot & 255u, slot >> 8) + fract(at)) / (tile_figures.x * tile_figures.x);
    vec4 seen = textureLod(tiles, in_atlas, log2(paving.z / paving.y));
    bool mixed = float(kind) == tile_kinds.x && paving.y == tile_figures.z;
    return vec4(1.0 + paving.x * (seen.r * 255.0 / TONE - 1.0), mixed ? paving.x * seen.gba : vec3(0.0));
}
