layout(location = 0) in vec4 point;  // In the lidar's frame, with its intensity.

uniform mat4 view_projection;
uniform vec3 eye;

out vec4 tint;

void main() {
  tint = vec4(colour_of_point(point), 1);
  // A little nearer the eye, or the surface that it lies on would hide it.
  vec3 world = mix((pose * vec4(point.xyz, 1)).xyz, eye, 0.006);
  gl_Position = point.xyz == vec3(0) ? vec4(2, 2, 2, 1) : view_projection * vec4(world, 1);
}
