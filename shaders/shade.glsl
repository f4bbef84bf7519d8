uniform vec3 eye;

// In sRGB, for which squaring stands, here and in the callers' albedo.
vec3 shade(vec3 albedo, vec3 point, vec3 normal) {
  vec3 to_eye = normalize(eye - point);
  float head_on = abs(dot(normal, to_eye));
  float sun = max(dot(normal, to_light), 0.0);
  sun *= sunlight(point + (normal + to_light) * 0.008 * scene_radius, 0.0025);

  vec3 ambient = mix(vec3(0.07, 0.075, 0.09), vec3(0.22, 0.24, 0.29), normal.z * 0.5 + 0.5);
  vec3 diffuse = ambient + 0.17 * head_on + sun * vec3(0.72, 0.69, 0.63);
  float gloss = pow(max(dot(normal, normalize(to_light + to_eye)), 0.0), 60.0);
  float rim = (1.0 - head_on) * (1.0 - head_on) * (1.0 - head_on);
  vec3 light = albedo * diffuse + 0.25 * gloss * sun + rim * vec3(0.06, 0.07, 0.09);
  return sqrt(light / (1.0 + 0.15 * light));
}
