// What one placed object leaves of the beam, by its own shadow map, and of all other light, by its box.

#include "surface.glsl"

uniform sampler2DShadow shadows;
uniform mat4 shadow_from_site;
uniform vec3 centre, halves, turn[3];  // Of its box: from the eye, its half sides, and its axes.
uniform float solid, beamed;

layout(location = 0) out vec4 result;

void main() {
    Spot spot = spot_seen();
    vec3 at = (shadow_from_site * vec4(spot.place + 0.03 * spot.normal, 1.0)).xyz * 0.5 + 0.5;
    bool behind = beamed > 0.0 && at.z > 0.0 && at.xy == clamp(at.xy, 0.0, 1.0);
    // The box counts as a disc of the area that it shows, between its nearest point and its middle.
    mat3 own = transpose(mat3(turn[0], turn[1], turn[2]));
    vec3 from = own * (spot.place - centre), nearest = clamp(from, -halves, halves);
    vec3 offset = vec3(0.85 * nearest.xy, 0.0) - from, way = normalize(offset);
    float area = 4.0 * dot(abs(way), halves.yzx * halves.zxy) * max(dot(way, own * spot.normal), 0.0);
    float hidden = nearest.xy == from.xy && from.z < halves.z ? 1.0 : area / (PI * dot(offset, offset) + 1.5 * area);
    result = vec4(behind ? textureLod(shadows, vec3(at.xy, min(at.z, 0.999)), 0.0) : 1.0, 1.0 - solid * hidden, 1.0, 1.0);
}
