attribute vec3 along, paint;
attribute float side;
varying vec3 colour;
varying float across;
void main() {
  vec3 back = cameraPosition - position;
  vec3 out_ = normalize(cross(along, back)) * sign(side) * max(abs(side), 0.0045 * length(back));
  colour = paint;
  across = sign(side);
  gl_Position = projectionMatrix * viewMatrix * vec4(position + out_ + 0.01 * back, 1);
}
