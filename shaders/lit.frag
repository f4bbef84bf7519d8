in vec3 world;
in vec3 facing;
in vec2 uv;

uniform vec4 colour;  // sRGB and opacity.
uniform vec4 tint;    // sRGB, and how much of it.
uniform bool is_textured;
uniform sampler2D image;

out vec4 pixel;

void main() {
  vec3 albedo = colour.rgb * colour.rgb;
  if (is_textured) albedo *= texture(image, uv).rgb;
  albedo = mix(max(albedo, 0.015), tint.rgb * tint.rgb, tint.a);
  // Many robot meshes are open or inside out, so both sides are lit.
  pixel = vec4(shade(albedo, world, normalize(gl_FrontFacing ? facing : -facing)), colour.a);
}
