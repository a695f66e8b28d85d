// The words that both the pages' highlighter and the editor pick out, as regular expressions.

const words = (list: string) => list.trim().split(/\s+/);

export const coordinates = words('threadIdx blockIdx blockDim gridDim warpSize');

export const keywords = words(
  `alignas asm auto break case catch class const constexpr continue decltype default delete do
   else enum explicit extern for if inline namespace new noexcept operator private public
   reinterpret_cast return sizeof static static_assert static_cast struct switch template throw
   try typedef typename union using volatile while`,
);

export const types = words(
  `bool char double float int long short signed unsigned void size_t u?int(?:8|16|32|64)_t dim3
   (?:u?char|u?short|u?int|float|double)[1-4] _*half2? cuda\\w+_t`,
);

export const constants = words('true false nullptr this');
