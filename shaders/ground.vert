uniform mat4 view_projection;
uniform vec3 centre;
uniform float scene_radius;
uniform float reach;

out vec3 world;
out vec2 place;  // The ground fades out on the unit circle.

void main() {
  place = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  // A little low, so that a base that stands on it does not flicker.
  world = centre + vec3(reach * place, -0.001 * scene_radius);
  gl_Position = view_projection * vec4(world, 1);
}
