#include "surface.glsl"
#include "results.glsl"
#include "sky.glsl"

void main() {
    vec3 way = spot_seen().way;
    vec2 cloud = cloud_along(vec3(0.0), way, 1e9);
    values[0] = -1.0;
    for (int band = 0; band < BANDS; band++) {
        vec4 above = sky_at(way.z, band);
        values[3 + band] = above.y + dot(above.zw, cloud);
    }
    write_values();
}
