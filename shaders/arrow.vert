// Three triangles for each instance: an arrow down the gradient, which faces the eye.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 gradient;

uniform mat4 view_projection;
uniform vec3 eye;
uniform float size;

const vec2 corners[9] = vec2[](vec2(-0.5, -0.035), vec2(-0.5, 0.035), vec2(0.15, 0.035),
                               vec2(-0.5, -0.035), vec2(0.15, 0.035), vec2(0.15, -0.035),
                               vec2(0.1, -0.17), vec2(0.1, 0.17), vec2(0.5, 0));

void main() {
  float largest = max(max(abs(gradient.x), abs(gradient.y)), abs(gradient.z));
  if (!(largest > 0.0)) {
    gl_Position = vec4(2, 2, 2, 1);
    return;
  }
  vec3 along = -normalize(gradient / largest);
  vec3 aside = normalize(cross(along, eye - position) + 1e-9);
  vec2 corner = size * corners[gl_VertexID];
  gl_Position = view_projection * vec4(position + corner.x * along + corner.y * aside, 1);
}
