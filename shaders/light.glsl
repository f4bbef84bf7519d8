uniform vec3 to_light;
uniform mat4 light_projection;
uniform sampler2DShadow shadow_map;
uniform int shadow_taps;
uniform float scene_radius;

// The share of the light that reaches a point. `softness` is a share of the shadow map's width.
float sunlight(vec3 point, float softness) {
  vec3 place = (light_projection * vec4(point, 1)).xyz * 0.5 + 0.5;
  if (shadow_taps == 0 || any(greaterThan(abs(place.xy - 0.5), vec2(0.5)))) return 1.0;
  // The ground may lie beyond the map's depth, where whatever is in the map shades it.
  place.z = min(place.z, 0.9999);

  // Taps on a golden-angle spiral cover a disc evenly.
  float sum = 0.0;
  for (int i = 0; i < shadow_taps; ++i) {
    vec2 tap = sqrt(float(i) / shadow_taps) * vec2(cos(2.39996 * i), sin(2.39996 * i));
    sum += textureLod(shadow_map, vec3(place.xy + softness * tap, place.z), 0.0);
  }
  return sum / shadow_taps;
}
