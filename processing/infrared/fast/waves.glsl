// Mirrors, and the wind's waves on water: see waves.py.

uniform vec4 waves[WAVE_COUNT];  // Its way, its radians a metre, and its phase at the eye.
uniform vec2 sea;  // The steepness and the ripples.

// A normal curve's means between its sixths, widened to keep its variance.
const float FACETS[6] = float[](-1.55, -0.7, -0.22, 0.22, 0.7, 1.55);

float fresnel(float straight_on, float cosine) {
    float index = (1.0 + sqrt(straight_on)) / (1.0 - sqrt(straight_on)), square = index * index;
    float inside = sqrt(square - 1.0 + cosine * cosine) + 1e-9;
    vec2 both = (vec2(1.0, square) * cosine - inside) / (vec2(1.0, square) * cosine + inside);
    return dot(both, both) / 2.0;
}

// The normal, with a z of 1, and the spread of the facets.
vec4 rippled(Spot spot) {
    vec2 slope = vec2(0.0), along = spot.way.xy / max(abs(spot.way.z), 0.01);
    float left = 0.0;
    for (int i = 0; i < WAVE_COUNT; i++) {
        float shown = clamp(2.0 - spot.width * waves[i].z * (1.0 + abs(dot(along, waves[i].xy))) * 2.0 / PI, 0.0, 1.0);
        slope += shown * cos(waves[i].z * dot(spot.place.xy, waves[i].xy) + waves[i].w) * waves[i].xy;
        left += 1.0 - shown * shown;
    }
    return vec4(sea.x * slope, 1.0, sqrt((sea.y + sea.x * sea.x / 2.0 * left) / 2.0));
}

// Against a matt surface of the same reflectance that faces the beam.
float glint(vec4 water, vec3 way, vec3 towards, float straight_on) {
    vec3 halfway = normalize(towards - way);
    float up = max(halfway.z, 1e-3), square = water.w * water.w, facing = -dot(way, water.xyz);
    vec2 apart = halfway.xy / up - water.xy;
    float seen = (facing + sqrt(facing * facing + 0.64 * square)) / 2.0;
    float radiance = exp(-dot(apart, apart) / (2.0 * square)) / (8.0 * square * seen * up * up * up * up);
    return towards.z > 0.0 ? radiance * fresnel(straight_on, -dot(way, halfway)) / straight_on : 0.0;
}

// Of the zenith's light and the horizon's, and the reflectance. It mirrors the sky above its probe's skyline.
vec3 mirrored(Spot spot, vec3 normal, float straight_on, float skyline, int band) {
    vec3 way = reflect(spot.way, normal);
    float share = fresnel(straight_on, abs(dot(spot.way, normal)));
    if (spot.normal.z > 0.9 && way.z < 0.0) share *= fresnel(straight_on, way.z = -way.z);  // It meets the next wave.
    vec4 above = sky_at(way.z, band);
    vec2 light = vec2(above.x, 1.0 - above.x) * (above.y + dot(above.zw, cloud_along(spot.place, way, 1e9)));
    float clear = skyline > 0.01 ? smoothstep(-0.04, 0.04, way.z - skyline) : step(0.0, way.z);
    return share * vec3(mix(vec2(0.0, lighting[band].z), light, clear), 1.0);
}

vec3 mirrored_by_waves(Spot spot, vec4 water, float straight_on, float skyline, int band) {
    vec3 back = vec3(-spot.way.xy / max(length(spot.way.xy), 1e-6), 0.0);
    vec4 sums = vec4(0.0);
    for (int i = 0; i < 6; i++) {
        vec3 facet = water.xyz + FACETS[i] * water.w * back;
        sums += max(-dot(spot.way, facet), 1e-9) * vec4(mirrored(spot, normalize(facet), straight_on, skyline, band), 1.0);
    }
    return sums.xyz / sums.w;
}
