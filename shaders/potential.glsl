uniform float highest;

// From 0 to 1 at the highest. It is logarithmic, as a potential grows without bound at an obstacle.
float level_of(float potential) { return log(1.0 + 60.0 * potential / highest) / log(61.0); }
