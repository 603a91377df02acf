varying vec3 colour;
varying float across;
void main() { gl_FragColor = vec4(colour * (1.0 - 0.7 * smoothstep(0.6, 1.0, abs(across))), opacity); }
