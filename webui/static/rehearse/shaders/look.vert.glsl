uniform vec3 colour;
varying vec3 place, facing, tint;
varying vec2 texel;
void main() {
  mat4 placing = modelMatrix;
  tint = colour;
  #ifdef USE_INSTANCING
    placing *= instanceMatrix;
  #endif
  #ifdef USE_COLOR
    tint *= color;
  #endif
  #ifdef USE_INSTANCING_COLOR
    tint *= instanceColor;
  #endif
  place = (placing * vec4(position, 1)).xyz;
  facing = mat3(normalize(placing[0].xyz), normalize(placing[1].xyz), normalize(placing[2].xyz)) * normal;
  texel = uv;
  gl_Position = projectionMatrix * viewMatrix * vec4(place, 1);
}
