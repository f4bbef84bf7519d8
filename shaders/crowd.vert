layout(location = 0) in vec3 position;
uniform mat4 view_projection;
uniform int link;
uniform float spacing;
uniform int side;  // Of the grid, whose middle is the first robot's.

out vec3 world;
flat out vec3 paint;

void main() {
  int robot = gl_InstanceID + 1;
  ivec2 cell = (ivec2(robot, robot / side) + side / 2) % side - side / 2;
  world = vec4(position, 1) * pose_of(robot, link) + vec3(spacing * cell, 0);
  gl_Position = view_projection * vec4(world, 1);
  paint = mix(vec3(0.20, 0.48, 0.85), vec3(0.25, 0.75, 0.68), fract(robot * 0.618034));
}
