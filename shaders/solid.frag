in vec3 world;
in vec3 facing;
in vec4 tint;

out vec4 pixel;

void main() {
  // A mesh shows its true faces, which are what is checked, and needs no work before it is drawn.
  vec3 face = cross(dFdx(world), dFdy(world));
  vec3 normal = facing == vec3(0) ? face : gl_FrontFacing ? facing : -facing;
  pixel = vec4(shade(max(tint.rgb * tint.rgb, 0.015), world, normalize(normal)), tint.a);
}
