// The sky, and its layer of cloud: see clouds.py.

uniform sampler2D sky;  // By height: the zenith's share of its light; then clear sky, and cloud's glow and shine.
uniform sampler2D clouds;
uniform vec4 layer;  // Its shift from the eye in periods, its height above the eye, and its cover.

vec4 sky_at(float rise, int band) {
    return row_of(sky, sqrt(max(rise, 0.0)) * (RISES - 1.0), RISES, band, BANDS);
}

// The opacity, and that times the whiteness.
vec2 cloud_along(vec3 origin, vec3 way, float reach) {
#if CLOUDS
    float rise = max(abs(way.z), 1e-6), range = (layer.z - origin.z) / (way.z < 0.0 ? -rise : rise);
    vec2 seen = textureLod(clouds, (origin.xy + range * way.xy) / PERIOD_M + layer.xy, 0.0).rg * vec2(1.0, 2.0);
    float sharp = clamp((rise - LOWEST) / (HIGHEST - LOWEST), 0.0, 1.0);
    return range > 0.0 && range < reach ? mix(vec2(layer.w), seen, sharp) : vec2(0.0);
#else
    return vec2(0.0);
#endif
}
