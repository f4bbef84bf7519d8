// Beams' samples reduced to one return each. Both devices compile it: a GPU's thread has one beam,
// and the CPU has several side by side, which become vector code.

template <int Beams>
struct Returns {
  float ranges[Beams], intensities[Beams];
};

template <int Count, int Beams>
Returns<Beams> beam_mean(const Returns<Beams> (&samples)[Count]) {
  Returns<Beams> mean{};
  float hits[Beams]{};
  for (const auto& [ranges, intensities] : samples) {
    for (int beam = 0; beam < Beams; ++beam) {
      const float range = ranges[beam], intensity = intensities[beam];
      mean.ranges[beam] += intensity > 0 ? range : 0;
      hits[beam] += intensity > 0 ? 1 : 0;
      mean.intensities[beam] += intensity;
    }
  }
  for (int beam = 0; beam < Beams; ++beam) mean.ranges[beam] /= hits[beam] > 1 ? hits[beam] : 1;
  return mean;
}

/// Of equals, the first. Each pair's share is found once, and yet every sum is in the samples'
/// order, so equals are equal to the last bit.
template <int Count, int Beams>
Returns<Beams> beam_strongest(const Returns<Beams> (&samples)[Count]) {
  constexpr float per_window = 1 / 0.05F;
  Returns<Beams> best{};
  float strengths[Count][Beams]{};
#pragma unroll(Count <= 25 ? Count : 1)
  for (int i = 0; i < Count; ++i) {
    const auto [ranges, intensities] = samples[i];
    float own[Beams];
    for (int beam = 0; beam < Beams; ++beam) own[beam] = strengths[i][beam] + intensities[beam];
#pragma unroll(Count <= 25 ? Count : 1)
    for (int j = i + 1; j < Count; ++j) {
      for (int beam = 0; beam < Beams; ++beam) {
        const float share =
            saturated(fmaf(fabsf(ranges[beam] - samples[j].ranges[beam]), -per_window, 1));
        own[beam] = fmaf(samples[j].intensities[beam], share, own[beam]);
        strengths[j][beam] = fmaf(intensities[beam], share, strengths[j][beam]);
      }
    }
    for (int beam = 0; beam < Beams; ++beam) {
      const float strength = intensities[beam] > 0 ? own[beam] : 0;
      const bool is_better = strength > best.intensities[beam];
      best.ranges[beam] = is_better ? ranges[beam] : best.ranges[beam];
      best.intensities[beam] = is_better ? strength : best.intensities[beam];
    }
  }
  return best;
}

/// The first `count` beams along a row, from that column.
template <int Side, int Beams>
Returns<Beams> reduced_beams(const float* input, int input_width, int column, int row, int count,
                             bool is_mean) {
  struct alignas(8) Sample {
    float range, intensity;
  };
  Returns<Beams> samples[Side * Side];
  const auto* corner =
      reinterpret_cast<const Sample*>(input) + (1ULL * row * input_width + column) * Side;
  for (int k = 0; k < Side * Side; ++k) {
    for (int beam = 0; beam < Beams; ++beam) {
      const Sample sample =
          corner[1ULL * (k / Side) * input_width + (beam < count ? beam * Side : 0) + k % Side];
      samples[k].ranges[beam] = sample.range;
      samples[k].intensities[beam] = sample.intensity;
    }
  }
  Returns<Beams> reduced = is_mean ? beam_mean(samples) : beam_strongest(samples);
  for (float& intensity : reduced.intensities) intensity *= 1.0F / (Side * Side);
  return reduced;
}
