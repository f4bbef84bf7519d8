in vec3 world;
in vec4 tint;

out vec4 pixel;

void main() {
  // Points have no normals. Shadows, and faint bands of height, give them their shape.
  float band = abs(fract(8.0 * world.z / scene_radius) - 0.5);
  float sun = sunlight(world + 0.03 * scene_radius * to_light, 0.0025);
  pixel = vec4(tint.rgb * (0.5 + 0.36 * sun + 0.3 * band), tint.a);
}
