// Up to four lamps. Each has two maps that show all round it, folded onto a square as an octahedron.

uniform sampler2D lamplit;  // By lamp and material: what that reflects of its spectrum.
uniform sampler2D shares0, shares1, shares2, shares3;
uniform sampler2DShadow ranges0, ranges1, ranges2, ranges3;
uniform vec4 places[4];  // From the eye; and its radius.
uniform vec3 turns[12];
uniform float texel_angles[4];

vec4 lamps[4];  // The way to it, and the share of its spectrum that falls square to that.

vec2 folded(vec3 offset, int lamp) {
    vec3 way = vec3(dot(offset, turns[3 * lamp]), dot(offset, turns[3 * lamp + 1]), dot(offset, turns[3 * lamp + 2]));
    way /= abs(way.x) + abs(way.y) + abs(way.z);
    return 0.5 + 0.5 * (way.z > 0.0 ? (1.0 - abs(way.yx)) * (2.0 * step(0.0, way.xy) - 1.0) : way.xy);
}

void find_lamp(Spot spot, int lamp, sampler2D shares, sampler2DShadow ranges) {
    vec3 offset = spot.place - places[lamp].xyz;
    float range = length(offset), near = max(range, places[lamp].w), slack = 0.02 + range * texel_angles[lamp];
    vec3 lifted = offset + slack * (spot.normal - offset / range * (spot.leafy ? 2.0 : 0.5));
    float share = textureLod(shares, folded(offset, lamp), 0.0).x / (near * near);
    lamps[lamp] = vec4(-offset / range, share * textureLod(ranges, vec3(folded(lifted, lamp), length(lifted) / REACH_M), 0.0));
}

void find_lamps(Spot spot) {
    if (LAMPS > 0) find_lamp(spot, 0, shares0, ranges0);
    if (LAMPS > 1) find_lamp(spot, 1, shares1, ranges1);
    if (LAMPS > 2) find_lamp(spot, 2, shares2, ranges2);
    if (LAMPS > 3) find_lamp(spot, 3, shares3, ranges3);
}

vec4 lamplit_by(int lamp, int row) {
    return lamps[lamp].w / PI * texelFetch(lamplit, ivec2(lamp, row), 0);
}
