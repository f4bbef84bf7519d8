in vec3 world;
in vec3 facing;

uniform vec3 eye;
uniform vec4 colour;

out vec4 pixel;

void main() {
  float edge_on = 1.0 - abs(dot(normalize(facing), normalize(eye - world)));
  pixel = vec4(colour.rgb, 0.10 + 0.55 * edge_on * edge_on);
}
