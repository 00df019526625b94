// Sums an MSM's segments in G1, with the Montgomery reductions on the tensor cores.
#include "segment_sums.hpp"
#include "tensor_field.hpp"

namespace plonkd {

__device__ ReductionMatrix reductionMatrix;

#if HAS_TENSOR_CODE
// A RunningSum whose coordinates are nearly reduced. With zz and zzz negated, the formula's subtractions
// become additions, which join a product before its reduction.
class TensorSum {
  using F = Field<CoordinatePrime, Limbs32>;
  const TensorField& field;
  // `next` waits in shared memory, since the products need the registers.
  SharedPoints<Fq>& room;
  F dx{}, dy{}, minusZz{}, minusZzz{};

  __device__ static F plain(const Fq& value) { return reinterpret_cast<const F&>(value); }
  __device__ static Fq stored(const F& value) { return reinterpret_cast<const Fq&>(value); }
  __device__ static F plus(F one, const F& other) {
    Limbs32::add(one.limb, one.limb, other.limb);
    return one;
  }
  __device__ static F minus(F one, const F& other) {
    Limbs32::subtract(one.limb, one.limb, other.limb);
    return one;
  }
  __device__ static F opposite(const F& value) {
    constexpr Integer256 q = CoordinatePrime::modulus();
    return minus(F::raw({{q.word[0] << 1, q.word[1] << 1 | q.word[0] >> 63, q.word[2] << 1 | q.word[1] >> 63,
                          q.word[3] << 1 | q.word[2] >> 63}}),
                 value);
  }
  // Below 2q, as squarePlusProduct needs.
  __device__ static F tripled(const F& value) {
    F doubled;
    UNROLL for (int i = 0; i < 8; i++) doubled.limb[i] = __funnelshift_l(i ? value.limb[i - 1] : 0, value.limb[i], 1);
    F sum = plus(doubled, value);
    return sum.limb[7] > F::modulus().limb[7] ? minus(sum, F::modulus()) : sum;
  }
  __device__ static bool isZero(const F& value) {
    return (value.limb[0] == 0 || value.limb[0] == F::modulus().limb[0]) && stored(value).reducedOnce().isZero();
  }

 public:
  __device__ TensorSum(const TensorField& field, SharedPoints<Fq>& room) : field(field), room(room) {}

  __device__ void set(const Affine& sum, const Affine& next) {
    room.set(next);
    dx = plain(sum.x - next.x), dy = plain(sum.y - next.y);
    constexpr Integer256 q = CoordinatePrime::modulus(), one = CoordinatePrime::radix();
    static_assert(q.word[0] < one.word[0] && q.word[1] > one.word[1] && q.word[2] > one.word[2], "one word borrows");
    minusZz = minusZzz = F::raw(
        {{q.word[0] - one.word[0], q.word[1] - one.word[1] - 1, q.word[2] - one.word[2], q.word[3] - one.word[3]}});
  }
  __device__ void set(const Point& sum, const Affine& next) {
    room.set(next);
    dx = plain(sum.x - next.x * sum.zz), dy = plain(sum.y - next.y * sum.zzz);
    minusZz = plain(-sum.zz), minusZzz = plain(-sum.zzz);
  }

  __device__ Affine next() const { return room.get(); }

  // A lane that stores holds up its whole warp, so the coordinates are left below 2q.
  __device__ Point total() const {
    return {stored(dx), stored(dy), stored(opposite(minusZz)), stored(opposite(minusZzz))};
  }

  __device__ bool sharesX() const { return isZero(dx); }
  __device__ bool sharesY() const { return isZero(dy); }

  template <class Take>
  __device__ void add(Take take) {
    using T = TensorField;
    F square = field.reduce(T::square(dx));
    F cube = field.reduce(T::product(opposite(dx), square));
    minusZz = field.reduce(T::product(minusZz, square));
    minusZzz = field.reduce(T::product(minusZzz, cube));
    F v = field.reduce(T::squarePlusProduct(dy, tripled(plain(next().x)), minusZz).plus(cube));
    Affine after = take(), point = next();
    room.set(after);
    F step = minus(plus(plain(after.x), F::modulus()), plain(point.x)), both = plus(plain(after.y), plain(point.y));
    dx = field.reduce(T::product(step, minusZz).plus(v));
    dy = field.reduce(T::sumOfProducts(dy, v, both, minusZzz));
  }
};
#endif

__global__ void __launch_bounds__(Launcher::POINT_THREADS, Launcher::POINT_BLOCKS)
    sumOnTensorCores(const __grid_constant__ Segments<Fq> all) {
#if HAS_TENSOR_CODE
  __shared__ TensorField::Exchange exchanges[Launcher::POINT_THREADS / WARP];
  __shared__ SharedPoints<Fq> room;
  const TensorField field(reductionMatrix, exchanges[threadIdx.x / WARP]);
  awaitEarlierKernels();
  sumRun(all, TensorSum(field, room));
#endif
}

void sumSegments(Launcher& run, const Segments<Fq>& all) {
  if (!usesTensorCores(run)) return sumSegments<Fq>(run, all);
  sumRuns(run, all, sumOnTensorCores);
}

}  // namespace plonkd
