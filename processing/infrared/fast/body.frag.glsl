// A placed object, whose light is worked out at its vertices. Drawn with the scene, it is hidden by what that shows.

#include "surface.glsl"

in vec4 values[(BANDS + 6) / 4];

#if BANDS
layout(location = 0) out vec4 results[(BANDS + 6) / 4];
#endif

void main() {
#if IN_SCENE
    Spot spot = spot_seen();
    if (!spot.open && spot.range < values[0].z) discard;
#endif
#if BANDS
    for (int i = 0; i < (BANDS + 6) / 4; i++) results[i] = values[i];
#endif
}
