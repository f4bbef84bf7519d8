uniform mat4 view_projection;
uniform vec3 centre;
uniform float scene_radius;

out vec3 world;
out vec2 place;  // The ground fades out on the unit circle.

void main() {
  place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  // A little low, so that a base that stands on it does not flicker.
  world = centre + scene_radius * vec3(5.0 * place, -0.001);
  gl_Position = view_projection * vec4(world, 1);
}
