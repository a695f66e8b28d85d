// The engine's <math.h> ends with this. See src/runtime/platform/wasm/long_double.cc.
#if defined(__cplusplus) && !defined(__WARPLAB_BESSEL)
#define __WARPLAB_BESSEL
extern "C" long double __warplab_bessel(char kind, long double order, long double x);
extern "C++" {
inline long double jnl(int order, long double x) { return __warplab_bessel('j', order, x); }
inline long double ynl(int order, long double x) { return __warplab_bessel('y', order, x); }
inline long double j0l(long double x) { return jnl(0, x); }
inline long double j1l(long double x) { return jnl(1, x); }
inline long double y0l(long double x) { return ynl(0, x); }
inline long double y1l(long double x) { return ynl(1, x); }

#define __WARPLAB_IN_TYPE(Real, name, kind) \
  inline Real name(Real order, Real x) { return (Real)__warplab_bessel(kind, order, x); }
#define __WARPLAB_IN_ALL_TYPES(name, kind) \
  __WARPLAB_IN_TYPE(float, name##f, kind)  \
  __WARPLAB_IN_TYPE(double, name, kind)    \
  __WARPLAB_IN_TYPE(long double, name##l, kind)
namespace std {
__WARPLAB_IN_ALL_TYPES(cyl_bessel_i, 'i')
__WARPLAB_IN_ALL_TYPES(cyl_bessel_j, 'j')
__WARPLAB_IN_ALL_TYPES(cyl_bessel_k, 'k')
__WARPLAB_IN_ALL_TYPES(cyl_neumann, 'y')
}  // namespace std
#undef __WARPLAB_IN_ALL_TYPES
#undef __WARPLAB_IN_TYPE
}
#define M_PIl 3.141592653589793238462643383279502884L
#endif
