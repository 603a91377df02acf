// What a pixel of the first pass sees, for the passes that shade it.

uniform sampler2D seen_texels, seen_facing, detail;
uniform usampler2D kinds;
uniform vec3 axes[3];  // Right and down for a pixel, and ahead.
uniform vec3 eye;
uniform vec2 middle, per_texel;
uniform float parallel, pixel;

struct Spot {
    vec3 place, way, normal;  // The place is from the eye.
    float range, width;
    bool open, leafy;
};

Spot spot_seen() {
    vec4 seen = texelFetch(seen_facing, ivec2(gl_FragCoord.xy), 0);
    vec2 offset = gl_FragCoord.xy - middle;
    vec3 across = offset.x * axes[0] + offset.y * axes[1], way = axes[2] + across * (1.0 - parallel);
    vec3 normal = seen.xyz / max(length(seen.xyz), 1e-9);
    float range = max(seen.w * length(way), 1e-3), width = pixel * mix(range, 1.0, parallel);
    return Spot(across * parallel + seen.w * way, normalize(way), normal, range, width, seen.w <= 0.0, dot(normal, normal) < 0.5);
}

float facing(Spot spot, vec3 towards) {
    return spot.leafy ? 0.25 : max(dot(spot.normal, towards), 0.0);
}

vec4 row_of(sampler2D table, float column, float columns, float row, float rows) {
    return textureLod(table, vec2((column + 0.5) / columns, (row + 0.5) / rows), 0.0);
}
