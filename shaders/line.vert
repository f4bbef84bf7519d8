// A quad of a fixed width on screen, from one frame's origin to a point in another frame.
uniform mat4 view_projection;
uniform int link;
uniform int from_row;  // Of the first instance.
uniform int to_row;
uniform vec3 reach;       // The end, in its frame.
uniform vec2 half_width;  // In clip space.

void main() {
  vec4 from = view_projection * vec4(vec4(0, 0, 0, 1) * pose_of(from_row + gl_InstanceID, link), 1);
  vec4 to = view_projection * vec4(vec4(reach, 1) * pose_of(to_row + gl_InstanceID, link), 1);
  vec2 run = (to.xy / to.w - from.xy / from.w) / half_width;
  vec2 along = length(run) > 1e-4 ? normalize(run) : vec2(1, 0);

  // Ends overshoot, which closes the gaps between segments.
  bool is_end = gl_VertexID >= 2;
  float side = (gl_VertexID & 1) * 2.0 - 1.0;
  vec2 offset = side * vec2(-along.y, along.x) + (is_end ? 0.5 : -0.5) * along;
  gl_Position = is_end ? to : from;
  gl_Position.xy += offset * half_width * gl_Position.w;
}
