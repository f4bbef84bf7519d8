// What a depth, a return or a point is coloured by.
uniform int amount;   // An Amount.
uniform vec2 limits;  // The amounts at the ramp's ends.
uniform mat4 pose;    // The sensor's, in the world.

const int height = 1, intensity = 2, level = 4, value = 5, label = 6;

// `point` ends with its intensity.
vec3 colour_of_point(vec4 point) {
  float shown = amount == height      ? (pose * vec4(point.xyz, 1)).z
                : amount == intensity ? point.w
                                      : length(point.xyz);
  return ramp_colour((shown - limits.x) / (limits.y - limits.x));
}
