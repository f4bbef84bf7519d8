// Philox4x32-10, from Salmon and others, "Parallel random numbers: as easy as 1, 2, 3". It gives
// the same bits as cuRAND's, whose header may not be handed on with the program.

struct RandomBlock {
  unsigned x, y, z, w;
};

inline RandomBlock philox(RandomBlock counter, unsigned first_key, unsigned second_key) {
#pragma unroll
  for (unsigned round = 0; round < 10; ++round) {
    const unsigned long long left = 0xD2511F53ULL * counter.x, right = 0xCD9E8D57ULL * counter.z;
    counter = {
        unsigned(right >> 32) ^ counter.y ^ (first_key + round * 0x9E3779B9), unsigned(right),
        unsigned(left >> 32) ^ counter.w ^ (second_key + round * 0xBB67AE85), unsigned(left)};
  }
  return counter;
}
