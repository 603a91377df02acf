// Each band's radiance, from the tables of spectra.py. A table's bands are stacked in its rows.

uniform sampler2D seen_texels, seen_facing, detail;
uniform usampler2D kinds;
uniform usampler2D probes;  // The material above 16 bits of temperature.
uniform sampler2D ambient;  // The three lights at each probe.
uniform sampler2D paths;  // By range: a row of weights, and a row of the air's radiance.
uniform sampler2D emitted;  // By kelvin and material.
uniform sampler2D reflected;  // By light and material, and then whether it is smooth, and its reflectance.
uniform sampler2D sky;
uniform sampler2DShadow shadows;
uniform mat4 shadow_from_site;
uniform vec3 axes[3];  // Right and down for a pixel, and ahead.
uniform vec3 towards;
uniform vec2 middle, per_texel, slots;
uniform float parallel, pixel, air_k, materials, shadow_m;
uniform vec3 lighting[BANDS];  // The beam, the toning, and the radiance of what stands about.

layout(location = 0) out vec4 results[(BANDS + 6) / 4];  // The material, kelvin and range, and then the bands.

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

float fresnel(float straight_on, float cosine) {
    float index = (1.0 + sqrt(straight_on)) / (1.0 - sqrt(straight_on)), square = index * index;
    float inside = sqrt(square - 1.0 + cosine * cosine) + 1e-9;
    vec2 both = (vec2(1.0, square) * cosine - inside) / (vec2(1.0, square) * cosine + inside);
    return dot(both, both) / 2.0;
}

vec4 row_of(sampler2D table, float column, float columns, float row, float rows) {
    return textureLod(table, vec2((column + 0.5) / columns, (row + 0.5) / rows), 0.0);
}

void main() {
    vec4 texels = texelFetch(seen_texels, ivec2(gl_FragCoord.xy), 0);
    vec4 facing = texelFetch(seen_facing, ivec2(gl_FragCoord.xy), 0);
    vec2 offset = gl_FragCoord.xy - middle;
    vec3 across = offset.x * axes[0] + offset.y * axes[1], way = axes[2] + across * (1.0 - parallel);
    vec3 place = across * parallel + facing.w * way, normal = facing.xyz / max(length(facing.xyz), 1e-9);
    bool open = facing.w <= 0.0, leafy = dot(normal, normal) < 0.5;
    float range = max(facing.w * length(way), 1e-3);
    way = normalize(way);

    uint kind = texelFetch(kinds, ivec2(texels.xy), 0).r;
    vec2 photo = textureLod(detail, texels.xy * per_texel, 0.0).rg * 255.0;
    float kelvin = temperature(texels.zw, kind), blending = min(1.0, GRAIN_M / (pixel * mix(range, 1.0, parallel)));
    kelvin += (photo.g - 128.0) / GRAIN * blending * (GRAIN_SHARE * abs(kelvin - air_k) + GRAIN_K);
    float beam = leafy ? 0.25 : max(dot(normal, towards), 0.0);
    beam *= sunlit(place + shadow_m * (normal + towards * (leafy ? 2.0 : 0.5)));
    vec3 mirrored = reflect(way, normal);
    float far = log(range / NEAREST_M) * PER_LOG, rise = sqrt(max(open ? way.z : mirrored.z, 0.0)) * (RISES - 1.0);

    float values[(BANDS + 6) / 4 * 4];
    values[0] = open ? -1.0 : float(kind), values[1] = kelvin, values[2] = range;
    for (int band = 0; band < BANDS; band++) {
        int row = band * int(materials) + int(kind);
        vec4 weights = row_of(paths, far, RANGES, 2 * band, 2 * BANDS);
        vec4 above = row_of(sky, rise, RISES, band, BANDS), traits = texelFetch(reflected, ivec2(3, row), 0);
        vec4 glow = row_of(emitted, kelvin - COLDEST_K, KELVINS, row, materials * BANDS);
        vec4 around = row_of(ambient, texels.z - 0.5, slots.x, texels.w - 0.5 + band * slots.y, slots.y * BANDS);
        vec3 light = around.xyz + vec3(0.0, 0.0, beam * lighting[band].x);
        light *= 1.0 + (photo.r / TONE - 1.0) * lighting[band].y;
        if (traits.x > 0.5 && !leafy) {
            // It mirrors the sky, above the height that hides as much of it as its probe finds hidden.
            float share = fresnel(traits.y, abs(dot(way, normal))), clear = smoothstep(-0.04, 0.04, mirrored.z - around.w);
            light = mix(vec3(0.0, lighting[band].z, 0.0), vec3(above.xy, 0.0), clear) * share / traits.y;
            glow *= (1.0 - share) / (1.0 - traits.y);
        }
        for (int source = 0; source < 3; source++) glow += light[source] * texelFetch(reflected, ivec2(source, row), 0);
        values[3 + band] = open ? above.z : dot(weights, glow) + row_of(paths, far, RANGES, 2 * band + 1, 2 * BANDS).x;
    }
    for (int i = 0; i < (BANDS + 6) / 4; i++) {
        results[i] = vec4(values[4 * i], values[4 * i + 1], values[4 * i + 2], values[4 * i + 3]);
    }
}
