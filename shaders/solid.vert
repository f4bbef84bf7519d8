// Instances of a unit primitive, of a mesh or of a cloud.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;  // Zero for meshes and clouds.
layout(location = 2) in mat3x4 pose;  // Transposed.
layout(location = 5) in vec4 stretch;  // Along each axis, then how far the halves move apart.
layout(location = 6) in vec4 colour;
layout(location = 7) in vec2 extras;  // Its number for picking, and its points' radius.

uniform mat4 view_projection;
uniform bool is_picking;
uniform float focal_length;  // In pixels.
uniform vec2 point_sizes;    // The least and the most.

out vec3 world;
out vec3 facing;
out vec4 tint;
// A cover's two passes must agree on depth.
invariant gl_Position;

void main() {
  vec3 own = position * stretch.xyz + vec3(0, 0, sign(position.z) * stretch.w);
  world = vec4(own, 1) * pose;
  facing = vec4(normal, 0) * pose;
  int number = int(extras.x);
  tint = is_picking ? vec4(ivec4(number, number >> 8, number >> 16, 255) & 255) / 255.0 : colour;
  gl_Position = view_projection * vec4(world, 1);
  gl_PointSize = clamp(2.0 * extras.y * focal_length / gl_Position.w, point_sizes.x, point_sizes.y);
}
