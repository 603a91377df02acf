uniform sampler2D picture;
uniform mat3 aim;
uniform vec2 reach;
varying vec3 ray;
void main() {
  vec3 way = aim * ray;
  vec2 at = way.xy / -way.z / reach * 0.5 + 0.5;
  gl_FragColor = vec4(way.z < 0.0 && at == clamp(at, 0.0, 1.0) ? texture(picture, at).rgb : vec3(0), 1);
}
