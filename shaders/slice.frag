// A slice of configuration space, from the finer of two grids wherever that is done.
in vec2 place;

uniform samplerBuffer cells;  // Each holds a pair of parts, or -1.
uniform vec3 coarse;          // Its side, its rows that are done, and its first cell.
uniform vec3 fine;
uniform float carried;  // Parts from this one on are obstacles.
uniform mat4 colours;   // Free, itself, an obstacle.

out vec4 pixel;

vec4 colour_at(vec2 at) {
  ivec3 grid = ivec3(at.y * fine.x < fine.y ? fine : coarse);
  ivec2 cell = clamp(ivec2(at * grid.x), 0, grid.x - 1);
  vec2 pair = texelFetch(cells, grid.z + cell.y * grid.x + cell.x).xy;
  return colours[pair.x < 0.0 ? 0 : pair.y < carried ? 1 : 2];
}

void main() {
  // A pixel may cover several cells.
  vec2 third = fwidth(place) / 3.0;
  pixel = vec4(0);
  for (int i = 0; i < 9; ++i) pixel += colour_at(place + third * vec2(i % 3 - 1, i / 3 - 1)) / 9.0;
}
