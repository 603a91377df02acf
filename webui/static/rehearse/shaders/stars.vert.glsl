uniform vec3 sun;
uniform float clear, hazeM;
varying float light;
void main() {
  light = length(position) * clear * exp(-250.0 / hazeM) * (1.0 - smoothstep(-0.2, -0.05, sun.y));
  gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 0)).xyww;
  gl_PointSize = 3.0 + 2.0 * min(length(position), 1.5);
}
