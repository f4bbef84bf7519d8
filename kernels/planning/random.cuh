// Random numbers that need no state. Both devices compile it.

/// Its high bits are unlike those that any other bits give.
inline unsigned scrambled(unsigned bits) {
  bits = (bits ^ bits >> 16) * 0x7FEB352DU;
  return (bits ^ bits >> 15) * 0x846CA68BU;
}

/// From 0 to 1.
inline float random_share(unsigned bits) { return float(scrambled(bits) >> 8) * 0x1p-24F; }
