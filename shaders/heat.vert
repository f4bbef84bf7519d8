uniform mat4 view_projection;
uniform vec3 corner;
uniform vec3 across;
uniform vec3 up;

out vec2 place;

void main() {
  place = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = view_projection * vec4(corner + place.x * across + place.y * up, 1);
}
