uniform vec3 haze, zenith, sun, moon;
uniform float hazeM, clear;
varying vec3 ray;
void main() {
  vec3 way = normalize(ray), glows = vec3(0);
  float up = max(way.y, 0.0), sunward = max(dot(way, sun), 0.0), low = 1.0 - smoothstep(0.0, 0.3, abs(sun.y + 0.02));
  glows += vec3(0.75, 0.3, -0.05) * low * pow(sunward, 3.0) * exp(-7.0 * up) * smoothstep(-0.01, 0.02, way.y);
  if (way.y > 0.0) {
    glows += smoothstep(-0.05, 0.0, sun.y) * vec3(1, 0.9, 0.7) * (0.35 * pow(sunward, 150.0) + 2.0 * smoothstep(0.9998, 0.99992, sunward));
    vec3 disc = (way - moon) / 0.012;
    float within = 1.0 - dot(disc, disc);
    if (within > 0.0) glows += 0.04 + 0.9 * smoothstep(-0.05, 0.15, dot(disc - moon * sqrt(within), sun));
  }
  gl_FragColor = vec4(mix(haze, mix(haze, zenith, 1.0 - exp(-3.5 * up)) + glows * clear, exp(-250.0 / hazeM)), 1);
}
