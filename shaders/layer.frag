in vec2 place;

uniform sampler2D image;  // Black where it is clear.

out vec4 pixel;

void main() {
  vec4 layer = texture(image, place);
  if (layer.a == 0.0) discard;
  pixel = vec4(layer.rgb / layer.a, layer.a);
}
