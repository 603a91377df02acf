varying vec3 ray;
void main() {
  ray = vec3(position.x / projectionMatrix[0][0], position.y / projectionMatrix[1][1], -1) * mat3(viewMatrix);
  gl_Position = vec4(position.xy, 1, 1);
}
