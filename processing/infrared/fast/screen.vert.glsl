layout(location = 0) in vec2 corner;

void main() {
#ifdef SORT
    gl_Position = vec4(corner, SORT / 4.0 - 1.0, 1.0);
#else
    gl_Position = vec4(corner, 0.0, 1.0);
#endif
}
