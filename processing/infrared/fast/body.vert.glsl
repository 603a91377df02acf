layout(location = 0) in vec4 clip;
layout(location = 1) in vec4 first;  // The material, kelvin and range, and then the bands, as in `results`.
layout(location = 2) in vec4 second;
layout(location = 3) in vec4 third;

out vec4 values[(BANDS + 6) / 4];

void main() {
    gl_Position = clip;
    vec4 given[3] = vec4[](first, second, third);
    for (int i = 0; i < (BANDS + 6) / 4; i++) values[i] = given[i];
}
