// Sums of vectors, for both devices.

/// Each lane adds up every `lanes`-th product.
struct AddProducts {
  const double *x, *y;
  double* sums;
  int count, lanes;

  void operator()(int lane) const {
    double sum = 0;
    for (int i = lane; i < count; i += lanes) sum += x[i] * y[i];
    sums[lane] = sum;
  }
};
LOOP(AddProducts)

struct AddScaled {
  double* out;
  const double *x, *y;
  double scale;

  void operator()(int i) const { out[i] = x[i] + scale * y[i]; }
};
LOOP(AddScaled)
