in vec3 world;
flat in vec3 paint;

uniform vec3 to_light;

out vec4 pixel;

void main() {
  // Faces' own normals let every corner of a coarse mesh be one vertex.
  vec3 normal = normalize(cross(dFdx(world), dFdy(world)));
  pixel = vec4(paint * (0.58 + 0.34 * dot(normal, to_light)), 1);
}
