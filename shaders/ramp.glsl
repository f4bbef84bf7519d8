uniform mat4 ramp;  // A colour in each column.

vec3 ramp_colour(float share) {
  return (ramp * max(1.0 - abs(vec4(0, 1, 2, 3) - 3.0 * clamp(share, 0.0, 1.0)), 0.0)).rgb;
}
