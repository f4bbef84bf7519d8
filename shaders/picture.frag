// Any of a sensor's rasters, from the words that hold its bytes or its floats.
in vec2 place;

uniform usamplerBuffer words;
uniform int first;  // Its first word.
uniform int channels;
uniform int is_planar;
uniform int row_step;  // Only such rows are there.
uniform vec2 size;     // With all its rows.
uniform vec4 window;   // The places among its pixels of two corners of what is drawn.
uniform int taps;      // Along each side of a pixel that is drawn.

out vec4 pixel;

const vec3 nothing = vec3(0.05, 0.055, 0.07);

float number(ivec2 at, int channel) {
  int width = int(size.x);
  int index = at.y / row_step * width + at.x;
  int rows = (int(size.y) - 1) / row_step + 1;
  index = is_planar == 1 ? channel * rows * width + index : index * channels + channel;
  if (amount != level) return uintBitsToFloat(texelFetch(words, first + index).x);
  return float((texelFetch(words, first + (index >> 2)).x >> uint(8 * (index & 3))) & 255u);
}

// Neighbouring labels differ in lightness as well as in hue.
vec3 colour_of_label(float which) {
  vec3 hue = 0.6 + 0.4 * cos(6.2832 * (fract(0.618 * which) + vec3(0, 1, 2) / 3.0));
  return hue * (1.0 - 0.22 * mod(which, 3.0));
}

vec3 colour_at(ivec2 at) {
  vec4 numbers = vec4(number(at, 0), 0, 0, 0);
  if (amount == level || amount == value) {
    vec3 rgb = channels < 3 ? numbers.xxx : vec3(numbers.x, number(at, 1), number(at, 2));
    return clamp((rgb - limits.x) / (limits.y - limits.x), 0.0, 1.0);
  }
  if (channels == 4) numbers.yz = vec2(number(at, 1), number(at, 2));
  if (numbers.xyz == vec3(0)) return nothing;
  if (amount == intensity) numbers.w = number(at, channels - 1);
  return amount == label ? colour_of_label(numbers.x) : colour_of_point(numbers);
}

void main() {
  vec2 middle = mix(window.xy, window.zw, place);
  vec2 span = fwidth(middle);
  vec3 sum = vec3(0);
  for (int i = 0; i < taps * taps; ++i) {
    vec2 at = middle + span * ((vec2(i % taps, i / taps) + 0.5) / float(taps) - 0.5);
    sum += colour_at(ivec2(clamp(at, vec2(0), size - 1.0)));
  }
  pixel = vec4(sum / float(taps * taps), 1);
}
