layout(location = 0) in vec4 particle;  // Its position and its potential.

uniform mat4 view_projection;
uniform float inside;  // A potential above this is in an obstacle.
uniform float opacity;

out vec4 tint;

void main() {
  // Paler than the heat map, so that they show against it.
  tint = vec4(mix(ramp_colour(level_of(particle.w)), vec3(1), 0.45), opacity);
  gl_Position = particle.w < inside ? view_projection * vec4(particle.xyz, 1) : vec4(2, 2, 2, 1);
}
