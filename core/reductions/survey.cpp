#include <meltemi/core/reductions/survey.hpp>
#include <meltemi/layouts/launch/launches.hpp>
#include <meltemi/layouts/ranks/link.hpp>

namespace meltemi::impl {
namespace {

// Multiplying by an odd number and folding the halves are both one-to-one, so any changed bit changes the
// result.
MELTEMI_INLINE std::uint64_t scrambled(std::uint64_t bits) {
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  for (int round = 0; round < 2; ++round) bits = (bits ^ (bits >> 32)) * golden_ratio;
  return bits ^ (bits >> 32);
}

struct Hash {
  std::uint64_t value = 0;

  template <class Real>
  MELTEMI_INLINE void add(Real x, std::uint64_t place) {
    value += scrambled(scrambled(place + 1) ^
                       same_bytes<std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>>(x));
  }
  MELTEMI_INLINE void join(const Hash& other) { value += other.value; }
};

struct FirstNotFinite {
  static constexpr std::uint64_t none = ~std::uint64_t{0};
  std::uint64_t value = none;

  template <class Real>
  MELTEMI_INLINE void add(Real x, std::uint64_t place) {
    if (!Kokkos::isfinite(x)) join({place});
  }
  MELTEMI_INLINE void join(const FirstNotFinite& other) {
    if (other.value < value) value = other.value;
  }
};

template <class Real>
struct Largest {
  Real value = 0;

  MELTEMI_INLINE void add(Real x, std::uint64_t /*place*/) { join({Kokkos::abs(x)}); }
  MELTEMI_INLINE void join(const Largest& other) {
    if (other.value > value || Kokkos::isnan(other.value)) value = other.value;
  }
};

template <class Real>
struct EachNumber {
  Strided<Real> numbers;
  Extents extents;
  int components;
  int first_element;

  template <class Accumulator>
  MELTEMI_INLINE void operator()(int v, int node, int h, Accumulator& accumulator) const {
    for (int f = 0; f < components; ++f) {
      const std::uint64_t column =
          (std::uint64_t{1} * (first_element + h) * components + f) * extents.nodes + node;
      accumulator.add(numbers(v, node, f, h), column * extents.levels + v);
    }
  }
};

template <class Accumulator, class Real>
auto survey(std::string_view name, const Surveyed<Real>& field) {
  const Extents& extents = field.extents;
  const auto own = reduce_tiles<Real, Accumulator>(
      field.grid.context, {name, {}, static_cast<double>(extents.points() * field.components * sizeof(Real))},
      {extents.levels, extents.nodes, extents.elements},
      EachNumber<Real>{field.numbers, extents, field.components, field.grid.share.first});
  return joined_over(field.grid.ranks, own).value;
}

}  // namespace

template <class Real>
std::uint64_t Surveyed<Real>::hash() const {
  return survey<Hash>("hash", *this);
}

template <class Real>
std::optional<FieldIndex> Surveyed<Real>::first_not_finite() const {
  std::uint64_t place = survey<FirstNotFinite>("search for NaN", *this);
  if (place == FirstNotFinite::none) return {};
  const auto take = [&](int count) { return static_cast<int>(std::exchange(place, place / count) % count); };
  return FieldIndex{take(extents.levels), take(extents.nodes), take(components), static_cast<int>(place)};
}

template <class Real>
double Surveyed<Real>::largest_magnitude() const {
  return survey<Largest<Real>>("largest", *this);
}

template struct Surveyed<float>;
template struct Surveyed<double>;

}  // namespace meltemi::impl
