// Brings the system's headers closer to Linux's. They include far more, and a first run goes mostly
// on parsing them.
import { read } from './sources';

// They declare nothing before C++20, but still include strings and locales.
const ONLY_FOR_CPP20 = /^c\+\+\/v1\/(__format\/|__ranges\/|__algorithm\/ranges_|format$|print$)/;

// What programs get from libstdc++'s <vector>, and libc++'s has only by way of <algorithm>.
const WITH_VECTOR = [
  ...['copy_backward', 'copy_n', 'fill', 'find_if', 'iter_swap', 'lower_bound', 'max', 'min'],
  ...['mismatch', 'swap_ranges'],
]
  .map((name) => `__algorithm/${name}.h`)
  .concat(
    ...['back_insert_iterator', 'insert_iterator', 'next', 'prev'].map(
      (name) => `__iterator/${name}.h`,
    ),
    '__functional/operations.h',
    '__functional/reference_wrapper.h',
  );

/** A file under the system's `include` folder, as the engine ships it. */
export function shippedHeader(path: string, bytes: Buffer): Buffer {
  if (ONLY_FOR_CPP20.test(path))
    return Buffer.from(`#if __cplusplus >= 202002L\n#line 1\n${bytes}\n#endif\n`);
  if (path === 'compat/math.h')
    return Buffer.from(`${bytes}\n${read('browser/include/math_additions.h')}`);
  if (path !== 'c++/v1/vector') return bytes;
  const includes = WITH_VECTOR.map((name) => `#include <${name}>\n`).join('');
  return Buffer.from(
    String(bytes)
      .replace(/^# +include <(atomic|locale)>\n/gm, '')
      .replace(/^# +include <algorithm>\n/m, includes),
  );
}
