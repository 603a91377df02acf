// It follows tiles.glsl.
uniform sampler2D map, shed, grain;
uniform highp sampler2DShadow shadowMap;
uniform mat4 shadowMatrix;
uniform vec4 shedBox;
uniform vec3 towards, direct, ambient, haze;
uniform float hazeM, colourful, shadowTexelM;
uniform bool depthOnly, shedShown;
varying vec3 place, facing, tint;
varying vec2 texel;

float sunlit(vec3 at) {
  vec3 p = (shadowMatrix * vec4(at, 1)).xyz * 0.5 + 0.5;
  float apart = 0.6 / float(textureSize(shadowMap, 0).x), edge = 2.0 * max(abs(p.x - 0.5), abs(p.y - 0.5));
  float lit = texture(shadowMap, p + vec3(apart, 0.4 * apart, 0)) + texture(shadowMap, p - vec3(apart, 0.4 * apart, 0));
  return mix(lit / 2.0, 1.0, smoothstep(0.85, 1.0, edge));
}

void main() {
  vec4 seen = texture(map, texel);
  gl_FragColor = vec4(0, 0, 0, 1);
  #ifdef plant
    // Far off, leaves blend with the gaps between them, and would thin out.
    if (seen.a < mix(0.5, 0.25, min(1.0, 12.0 * length(fwidth(texel))))) discard;
  #endif
  if (depthOnly) return;
  vec3 colour = seen.rgb * tint;
  float rangeM = distance(place, cameraPosition), clearM = 1.5 * shadowTexelM;
  #ifdef photo
    vec3 up = vec3(0, 1, 0);
    clearM += 1.0;
  #else
    vec3 up = normalize(facing);
  #endif
  float slant = max(dot(up, towards), 0.0), sky = 0.85 + 0.15 * up.y;
  #ifdef plant
    slant = 0.35 + 0.65 * slant;
    sky += 0.25;
  #else
    // Finer than any photo, and only so that the eye can tell how near a surface is.
    vec2 across = abs(up.y) > 0.5 ? place.xz : vec2(abs(up.x) > abs(up.z) ? place.z : place.x, place.y);
    float rough = texture(grain, across * 0.37).r + 0.7 * texture(grain, across.yx * 0.083).r - 0.85;
    float detail = 1.0 + 0.08 * rough;
    #ifdef land
      colour = tileAt(place.xz / tileM.x);
    #endif
    #if defined(ground) || defined(land)
      // A road takes less of it than what is coloured like the tiles.
      float alike = 1.0 - smoothstep(0.1, 0.3, distance(normalize(colour + 0.01), normalize(tileMean + 0.01)));
      detail = mix(detail + 0.15 * rough, dot(tileAt(place.xz / tileM.y), vec3(1)) / dot(tileMean + 0.001, vec3(1)), 0.3 + 0.7 * alike);
    #endif
    colour *= mix(detail, 1.0, smoothstep(10.0, 40.0, rangeM));
  #endif
  #ifdef land
    // Nobody must take it for mapped ground.
    float stripe = (place.x + place.z) / 6.0, blur = min(fwidth(stripe) * 4.0, 1.0);
    colour = mix(colour, vec3(dot(colour, vec3(0.333))), 0.3);
    colour *= mix(mix(0.9, 1.04, smoothstep(-blur, blur, 4.0 * abs(fract(stripe) - 0.5) - 1.0)), 0.97, blur);
  #endif
  vec3 light = ambient * sky + direct * slant * sunlit(place + (up + towards) * clearM);
  colour = mix(vec3(dot(colour, vec3(0.3, 0.55, 0.15))), colour, colourful) * pow(light, vec3(1.0 / 2.2));
  if (tint.r > 1.5) colour = tint / 2.0; // It burns.
  colour = mix(haze, colour, exp(-rangeM / hazeM));
  if (shedShown && up.y > 0.3) {
    vec2 at = (place.xz - shedBox.xy) / shedBox.zw;
    vec4 verdict = at == clamp(at, 0.0, 1.0) ? texture(shed, at) : vec4(0.59, 0.59, 0.59, 0.82);
    float strength = mix(0.3, 1.0, smoothstep(3.0, 40.0, rangeM));
    colour = mix(mix(colour, vec3(dot(colour, vec3(0.333))), 0.7 * strength), verdict.rgb, verdict.a * strength);
  }
  gl_FragColor.rgb = colour;
}
