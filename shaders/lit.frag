in vec3 world;
in vec3 facing;
in vec2 uv;

uniform vec3 eye;
uniform vec4 colour;  // sRGB and opacity.
uniform vec4 tint;    // sRGB, and how much of it.
uniform bool is_textured;
uniform sampler2D image;

out vec4 pixel;

void main() {
  // Squaring stands for the sRGB curve, here and in the square root at the end.
  vec3 albedo = colour.rgb * colour.rgb;
  if (is_textured) albedo *= texture(image, uv).rgb;
  albedo = mix(max(albedo, 0.015), tint.rgb * tint.rgb, tint.a);

  // Many robot meshes are open or inside out, so both sides are lit.
  vec3 normal = normalize(gl_FrontFacing ? facing : -facing);
  vec3 to_eye = normalize(eye - world);
  float head_on = abs(dot(normal, to_eye));
  float sun = max(dot(normal, to_light), 0.0);
  sun *= sunlight(world + (normal + to_light) * 0.008 * scene_radius, 0.0025);

  vec3 ambient = mix(vec3(0.07, 0.075, 0.09), vec3(0.22, 0.24, 0.29), normal.z * 0.5 + 0.5);
  vec3 diffuse = ambient + 0.17 * head_on + sun * vec3(0.72, 0.69, 0.63);
  float gloss = pow(max(dot(normal, normalize(to_light + to_eye)), 0.0), 60.0);
  float rim = (1.0 - head_on) * (1.0 - head_on) * (1.0 - head_on);
  vec3 light = albedo * diffuse + 0.25 * gloss * sun + rim * vec3(0.06, 0.07, 0.09);
  pixel = vec4(sqrt(light / (1.0 + 0.15 * light)), colour.a);
}
