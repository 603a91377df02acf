// What every pass that shades writes: the material, kelvin and range, and then the bands.

layout(location = 0) out vec4 results[(BANDS + 6) / 4];
float values[(BANDS + 6) / 4 * 4];

void write_values() {
    for (int i = 0; i < (BANDS + 6) / 4; i++) {
        results[i] = vec4(values[4 * i], values[4 * i + 1], values[4 * i + 2], values[4 * i + 3]);
    }
}
