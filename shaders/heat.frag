in vec2 place;

uniform samplerBuffer floats;
uniform int first;
uniform int side;

out vec4 pixel;

float level_at(ivec2 cell) {
  cell = clamp(cell, 0, side - 1);
  return min(level_of(texelFetch(floats, first + cell.y * side + cell.x).x), 1.5);
}

void main() {
  vec2 at = place * side - 0.5;
  ivec2 cell = ivec2(floor(at));
  vec2 part = fract(at);
  float level = mix(mix(level_at(cell), level_at(cell + ivec2(1, 0)), part.x),
                    mix(level_at(cell + ivec2(0, 1)), level_at(cell + 1), part.x), part.y);

  // Contours a pixel wide, which fade where they crowd.
  float steps = 16.0 * level + 0.5;
  float steps_a_pixel = max(fwidth(steps), 1e-6);
  float contour = max(1.0 - abs(fract(steps) - 0.5) / steps_a_pixel, 0.0);
  contour *= clamp(1.0 - 2.0 * steps_a_pixel, 0.0, 1.0) * float(level > 0.01 && level < 1.01);
  pixel = vec4(ramp_colour(level) * (0.85 - 0.5 * contour), 0.82);
}
