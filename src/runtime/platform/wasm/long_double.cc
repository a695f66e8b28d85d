// Functions of long double that Linux's libraries have, and these lack or work out as doubles.
#include <boost/math/special_functions/bessel.hpp>
#include <boost/math/special_functions/erf.hpp>

namespace {

namespace policies = boost::math::policies;
using Quietly = policies::policy<policies::domain_error<policies::errno_on_error>,
                                 policies::pole_error<policies::errno_on_error>,
                                 policies::overflow_error<policies::errno_on_error>,
                                 policies::evaluation_error<policies::errno_on_error>,
                                 policies::rounding_error<policies::errno_on_error>>;

}  // namespace

extern "C" long double expl(long double x) {
  constexpr long double kLn2 = boost::math::constants::ln_two<long double>();
  if (!(std::abs(x) < 12000)) return std::exp(static_cast<double>(x));
  const long double halvings = std::rint(x / kLn2);
  const long double rest = x - halvings * kLn2;
  long double sum = 1;
  for (int term = 26; term != 0; --term) sum = 1 + sum * rest / term;
  return std::ldexp(sum, static_cast<int>(halvings));
}

extern "C" long double erfcl(long double x) { return boost::math::erfc(x, Quietly()); }

extern "C" [[gnu::visibility("default")]] long double __warplab_bessel(char kind, long double order,
                                                                       long double x) {
  if (kind == 'i') return boost::math::cyl_bessel_i(order, x, Quietly());
  if (kind == 'j') return boost::math::cyl_bessel_j(order, x, Quietly());
  if (kind == 'k') return boost::math::cyl_bessel_k(order, x, Quietly());
  return boost::math::cyl_neumann(order, x, Quietly());
}
