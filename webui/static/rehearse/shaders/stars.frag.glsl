varying float light;
void main() { gl_FragColor = vec4(vec3(light * smoothstep(0.5, 0.1, distance(gl_PointCoord, vec2(0.5)))), 1); }
