// The first pass says what each pixel sees, so that the second shades each pixel once.

uniform sampler2D detail;
uniform vec2 per_texel;

in vec4 texels;
in vec4 facing;

#if !SHADOW
layout(location = 0) out vec4 seen_texels;
layout(location = 1) out vec4 seen_facing;
#endif

void main() {
#if CUT_OUT
    if (textureLod(detail, texels.xy * per_texel, 0.0).b < OPAQUE) discard;
#endif
#if !SHADOW
    seen_texels = texels;
    seen_facing = facing;
#endif
}
