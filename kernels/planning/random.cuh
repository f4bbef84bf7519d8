// Random numbers that need no state. Both devices compile it.

/// From 0 to 1, and unlike that of any other bits.
inline float random_share(unsigned bits) {
  bits = (bits ^ bits >> 16) * 0x7FEB352DU;
  bits = (bits ^ bits >> 15) * 0x846CA68BU;
  return float(bits >> 8) * 0x1p-24F;
}
