// Each band's radiance, from the tables of spectra.py. A table's bands are stacked in its rows.
// It is compiled for one SORT of pixel, and some LAMPS. Without BASE it gives only the lamps' light, to be added.

uniform vec3 lighting[BANDS];  // The beam, the toning, and the radiance of what stands about.

#include "surface.glsl"
#include "results.glsl"
#include "tiles.glsl"
#include "sky.glsl"
#include "waves.glsl"
#include "lamps.glsl"

uniform usampler2D probes;  // The material above 16 bits of temperature.
uniform sampler2D ambient;  // The three lights at each probe, and its skyline.
uniform sampler2D paths;  // By range: a row of weights, and a row of the air's radiance.
uniform sampler2D emitted;  // By kelvin and material.
uniform sampler2D reflected;  // By light and material; then 1 if it is smooth or 2 if wavy, and two reflectances.
uniform sampler2D shade;  // What placed objects leave of the beam, and of all other light.
uniform sampler2DShadow shadows;
uniform mat4 shadow_from_site;
uniform vec3 towards;
uniform vec2 slots;
uniform float air_k, materials, shadow_m;
uniform vec3 tile_glows[BANDS], tile_reflectances[BANDS], tile_kelvins;  // By how much each exceeds the first.

float temperature(vec2 at, uint kind) {
    vec2 share = fract(at - 0.5), sums = vec2(0.0);
    ivec2 first = ivec2(floor(at - 0.5));
    for (int corner = 0; corner < 4; corner++) {
        ivec2 side = ivec2(corner & 1, corner >> 1);
        uint probe = texelFetch(probes, first + side, 0).r;
        vec2 near = mix(1.0 - share, share, vec2(side));
        sums += near.x * near.y * (probe >> 16 == kind ? 1.0 : STRANGER) * vec2(probe & 65535u, 1.0);
    }
    return sums.x / sums.y / PER_K;
}

float sunlit(vec3 place) {
#if SHADOWS
    vec3 at = (shadow_from_site * vec4(place, 1.0)).xyz * 0.5 + 0.5;
    return at == clamp(at, 0.0, 1.0) ? textureLod(shadows, at, 0.0) : 1.0;
#else
    return 1.0;
#endif
}

void main() {
    Spot spot = spot_seen();
    vec4 texels = texelFetch(seen_texels, ivec2(gl_FragCoord.xy), 0);
    uint kind = texelFetch(kinds, ivec2(texels.xy), 0).r;
    vec4 photo = textureLod(detail, texels.xy * per_texel, 0.0) * 255.0;
    vec4 tile = SORT == PAVED ? tile_at(spot, photo.a, kind) : vec4(1.0, 0.0, 0.0, 0.0);
    float kelvin = temperature(texels.zw, kind), far = log(spot.range / NEAREST_M) * PER_LOG;
    kelvin += (photo.g - 128.0) / GRAIN * min(1.0, GRAIN_M / spot.width) * (GRAIN_SHARE * abs(kelvin - air_k) + GRAIN_K);
    kelvin += TILE_GRAIN * (1.0 - tile.x) * (GRAIN_SHARE * abs(kelvin - air_k) + GRAIN_K);
    vec2 left = SHADE == 1 ? texelFetch(shade, ivec2(gl_FragCoord.xy), 0).xy : vec2(1.0);
    float lit = left.x * sunlit(spot.place + shadow_m * (spot.normal + towards * (spot.leafy ? 2.0 : 0.5)));
    float sunny = SHADOWS == 1 ? 1.0 - cloud_along(spot.place, towards, 1e9).x : 1.0;
    vec2 cloud = ALOFT == 1 ? cloud_along(spot.place - spot.way * spot.range, spot.way, spot.range) : vec2(0.0);
    vec4 water = SORT == MIRROR && WAVES == 1 ? rippled(spot) : vec4(0.0, 0.0, 1.0, 1.0);
    find_lamps(spot);

    float most = max(tile.y, max(tile.z, tile.w));
    float other = most == tile.y ? tile_kinds.y : most == tile.z ? tile_kinds.z : tile_kinds.w;
    values[0] = BASE * (most > 1.0 - tile.y - tile.z - tile.w ? other : float(kind));
    values[1] = BASE * (kelvin + dot(tile.yzw, tile_kelvins)), values[2] = BASE * spot.range;
    for (int band = 0; band < BANDS; band++) {
        int row = band * int(materials) + int(kind);
        vec4 glow = row_of(emitted, kelvin - COLDEST_K, KELVINS, row, materials * BANDS), lamplight = vec4(0.0);
        vec4 around = row_of(ambient, texels.z - 0.5, slots.x, texels.w - 0.5 + band * slots.y, slots.y * BANDS);
#if SORT == MIRROR
        vec4 traits = texelFetch(reflected, ivec2(3, row), 0);
        float wavy = WAVES * step(1.5, traits.x);
        vec3 seen = mirrored(spot, spot.normal, traits.y, around.w, band);
        if (wavy > 0.0) seen = mirrored_by_waves(spot, water, traits.y, around.w, band);
        vec3 light = vec3(seen.xy / traits.y, wavy * lit * glint(water, spot.way, towards, traits.z) * lighting[band].x);
        glow *= (1.0 - seen.z) / (1.0 - traits.y);
        for (int i = 0; i < LAMPS; i++) lamplight += wavy * glint(water, spot.way, lamps[i].xyz, traits.y) * lamplit_by(i, row);
#else
        float tone = (1.0 + (photo.r / TONE * tile.x - 1.0) * lighting[band].y) * (1.0 + dot(tile.yzw, tile_reflectances[band]));
        vec3 light = mix(vec3(0.0, lighting[band].z, 0.0), around.xyz, left.y);
        light = tone * (light + vec3(0.0, 0.0, lit * facing(spot, towards) * lighting[band].x));
        glow *= 1.0 + dot(tile.yzw, tile_glows[band]);
        for (int i = 0; i < LAMPS; i++) lamplight += tone * facing(spot, lamps[i].xyz) * lamplit_by(i, row);
#endif
        light.z *= sunny;
        for (int source = 0; source < 3; source++) glow += light[source] * texelFetch(reflected, ivec2(source, row), 0);
        vec4 weights = row_of(paths, far, RANGES, 2 * band, 2 * BANDS), top = ALOFT == 1 ? sky_at(1.0, band) : vec4(0.0);
        values[3 + band] = dot(weights, lamplight) * (1.0 - cloud.x);
#if BASE
        float value = dot(weights, glow) + row_of(paths, far, RANGES, 2 * band + 1, 2 * BANDS).x;
        values[3 + band] += value + cloud.x * (top.y - value) + dot(top.zw, cloud);
#endif
    }
    write_values();
}
