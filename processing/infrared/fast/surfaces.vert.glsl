layout(location = 0) in vec3 place;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 uvs;  // On the cover, and on the slots.

uniform mat4 clip_from_site;
uniform vec3 eye;
uniform vec3 ahead;

out vec4 texels;
out vec4 facing;  // The normal, and the depth in metres.

void main() {
    gl_Position = clip_from_site * vec4(place - eye, 1.0);
    texels = uvs;
    facing = vec4(normal, dot(place - eye, ahead));
}
