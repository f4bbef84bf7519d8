layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texture_place;
layout(location = 3) in mat3x4 pose;  // Transposed: its columns are the link's matrix's rows.

uniform mat4 view_projection;

out vec3 world;
out vec3 facing;
out vec2 uv;
// A ghost's two passes must agree on depth.
invariant gl_Position;

void main() {
  world = vec4(position, 1) * pose;
  facing = vec4(normal, 0) * pose;
  uv = texture_place;
  gl_Position = view_projection * vec4(world, 1);
}
