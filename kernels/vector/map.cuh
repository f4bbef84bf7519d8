// Rows that differ in length by one are never read in packs, so the next number may be unaligned.
constexpr int reads = operation == Operation::difference ? 2 : inputs;

void work(const Arguments& arguments) {
  for_each_chunk(
      arguments, Size(arguments.output), [&]<int Lanes, int Count>(Chunk<Lanes, Count> chunk) {
        // Every read starts before the first is waited for.
        Pack<Given, Lanes> given[Count][reads];
#pragma unroll
        for (int k = 0; k < Count; ++k) {
#pragma unroll
          for (int i = 0; i < reads; ++i)
            given[k][i] = chunk.read(arguments.arrays[i % inputs] + i / inputs, k);
        }
#pragma unroll
        for (int k = 0; k < Count; ++k) {
          Pack<Stored, Lanes> result;
#pragma unroll
          for (int lane = 0; lane < Lanes; ++lane) {
            const auto input = [&](int i) {
              return i < reads ? Real(given[k][i % reads].values[lane]) : Real(number(arguments));
            };
            result.values[lane] = Stored(apply<operation>(input(0), input(1), input(2)));
          }
          if (chunk.has(k))
            *reinterpret_cast<decltype(result)*>(arguments.output + chunk.position(k)) = result;
        }
      });
}
