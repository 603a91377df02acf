// Gives each pixel a depth that says which pass is to shade it.
// A software renderer runs both sides of every branch, but does skip the pixels that fail the test of depth.

#include "surface.glsl"
#include "tiles.glsl"

uniform usampler2D sorts;  // For each texel of the cover: how it is paved, plus 256 if it is smooth.

void main() {
    Spot spot = spot_seen();
    uint sort = texelFetch(sorts, ivec2(texelFetch(seen_texels, ivec2(gl_FragCoord.xy), 0).xy), 0).r;
    bool paved = TILES == 1 && paving_at(spot, float(sort & 255u)).x > 0.0;
    gl_FragDepth = float(spot.open ? SKY : sort > 255u && !spot.leafy ? MIRROR : paved ? PAVED : MATT) / 8.0;
}
