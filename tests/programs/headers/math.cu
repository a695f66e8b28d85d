// Device maths against the host's long double, in units in the last place.
#include <cmath>
#include <cstdio>

constexpr int kPoints = 4096;

template <class Real, class Function>
__global__ void sweep(Real* x, Real* y, Real low, Real high, Function function) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] = low + (high - low) * i / (kPoints - 1);
  y[i] = function(x[i]);
}

template <class Real, class Function, class Reference>
void check(const char* name, Real low, Real high, double allowed, Function function,
           Reference reference) {
  Real* x;
  cudaMallocManaged(&x, 2 * kPoints * sizeof(Real));
  Real* y = x + kPoints;
  sweep<<<kPoints / 256, 256>>>(x, y, low, high, function);
  double worst = cudaDeviceSynchronize() == cudaSuccess ? 0 : INFINITY;
  for (int i = 0; i < kPoints; ++i) {
    const long double exact = reference(x[i], y[i]);
    const Real rounded = exact;
    if (rounded == y[i] || (std::isnan(rounded) && std::isnan(y[i]))) continue;
    const Real unit = std::nextafter(std::abs(rounded), Real(INFINITY)) - std::abs(rounded);
    const double error = std::abs(y[i] - exact) / unit;
    if (!(error <= worst)) worst = error;
  }
  if (worst <= allowed) {
    printf("%s ok\n", name);
  } else {
    printf("%s is off by %g\n", name, worst);
  }
  cudaFree(x);
}

// The bounds are those that CUDA documents. A reference may start from the device's answer, y.
#define CHECK(Real, call, low, high, allowed, reference)                 \
  check<Real>(                                                           \
      #call, low, high, allowed, [] __device__(Real x) { return call; }, \
      [](long double x, long double y) { return reference; })

const long double kPi = acosl(-1);

int main() {
  CHECK(float, expf(x), -110, 95, 2, expl(x));
  CHECK(float, std::exp(x), -1, 1, 2, expl(x));
  CHECK(float, logf(x), -0.1f, 3, 1, logl(x));
  CHECK(float, log(x), 0, 1e30f, 1, logl(x));
  CHECK(float, sinf(x), -30000, 30000, 2, sinl(x));
  CHECK(float, cosf(x), -7, 7, 2, cosl(x));
  CHECK(float, tanhf(x), -3, 3, 2, tanhl(x));
  CHECK(float, powf(x, 2.5f), 0, 100, 4, powl(x, 2.5));
  CHECK(float, atan2f(x, -2), -5, 5, 3, atan2l(x, -2));
  CHECK(float, ldexpf(x, -3), -5, 5, 0, x / 8);
  CHECK(double, std::pow(x, 3), -9, 9, 2, x* x* x);
  CHECK(double, sqrt(int(x)), 0, 99, 0.5, sqrtl(int(x)));
  // Whole cubes and powers of ten come out exact.
  CHECK(double, cbrt(floor(x) * floor(x) * floor(x)), 1, 999, 0, floorl(x));
  CHECK(double, exp10(floor(x)), 0, 22, 0, powl(10, floorl(x)));
  CHECK(double, lgamma(x), 3, 50, 4, lgammal(x));
  CHECK(double, sinpi(x), -0.9, 0.9, 2, sinl(kPi * x));
  CHECK(double, erfcx(x), -5, 60, 4, expl(x * x) * erfcl(x));
  CHECK(double, normcdf(x), -30, 9, 5, erfcl(-x / sqrtl(2)) / 2);
  CHECK(double, erfinv(x), -0.999, 0.999, 5, y - (erfl(y) - x) * sqrtl(kPi) / 2 * expl(y * y));
  CHECK(double, erfcinv(x), 1e-300, 1e-3, 6, y + (erfcl(y) - x) * sqrtl(kPi) / 2 * expl(y * y));
  CHECK(float, cyl_bessel_i1f(x), 0, 60, 6, std::cyl_bessel_il(1, x));
}
