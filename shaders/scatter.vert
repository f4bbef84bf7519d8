// Points, or the corners of trails, coloured by an amount.
layout(location = 0) in vec3 position;
layout(location = 1) in float amount;

uniform mat4 view_projection;
uniform vec2 range;   // The amounts at the ramp's ends.
uniform vec4 cut;     // Nothing is drawn on the positive side of this plane.
uniform float opacity;

out vec4 tint;

void main() {
  tint = vec4(ramp_colour((amount - range.x) / max(range.y - range.x, 1e-30)), opacity);
  bool is_cut = dot(cut, vec4(position, 1)) > 0.0;
  gl_Position = is_cut ? vec4(2, 2, 2, 1) : view_projection * vec4(position, 1);
}
