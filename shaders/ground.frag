in vec3 world;
in vec2 place;

uniform vec4 sky;
uniform bool has_grid;
uniform float spacing;

out vec4 pixel;

// Lines a pixel wide on whole numbers, which fade where they crowd.
float lines(vec2 cells) {
  vec2 cells_a_pixel = fwidth(cells);
  vec2 cover = max(1.0 - abs(fract(cells + 0.5) - 0.5) / cells_a_pixel, 0.0);
  cover *= clamp(1.0 - 3.0 * cells_a_pixel, 0.0, 1.0);
  return max(cover.x, cover.y);
}

void main() {
  vec3 ground = vec3(0.235, 0.255, 0.30);
  if (has_grid) {
    ground += max(0.045 * lines(world.xy / spacing), 0.11 * lines(world.xy / (5.0 * spacing)));
  }
  ground *= mix(0.58, 1.0, sunlight(world, 0.006));
  float nearness = 1.0 - smoothstep(0.0, 1.0, length(place));
  pixel = vec4(mix(sky.rgb, ground, nearness), 1);
}
