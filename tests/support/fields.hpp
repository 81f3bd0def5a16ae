#pragma once

#include <random>

#include <gmock/gmock.h>

#include <meltemi/core/core.hpp>

#include "support/reference.hpp"

namespace meltemi::tests {

/// Level counts on both sides of each limit that a GPU launch has.
inline constexpr int awkward_level_counts[] = {1, 2, 63, 64, 65, 70, 257, 1025, 4096};

/// A device that allows almost nothing, so that every axis has to be cut up.
inline DeviceLimits cramped_limits() { return {true, 64, {5, 64}, {3, 2}, 2048}; }

template <class Real>
ExtrudedGrid<Real> small_sphere(int levels, int per_edge = 1, int degree = 3,
                                const Context& context = Context()) {
  return {HorizontalGrid<Real>(context, CubedSphere(2, per_edge), degree), Levels::uniform(levels, 1)};
}

/// Each number is drawn evenly from 1 to 2.
template <class Value = void, class Space>
auto random_field(const Space& space, unsigned seed, const std::string& name = "random") {
  using Real = typename Space::Real;
  auto field = make_field<Value>(space, name);
  std::mt19937 random(seed);
  std::vector<Real> numbers(space.extents().points());
  for (int f = 0; f < impl::components_of<typename decltype(field)::Value>; ++f) {
    for (Real& x : numbers) x = 1 + static_cast<Real>(random() >> 9) / (1 << 23);
    field.component(f).set_values(numbers);
  }
  return field;
}

/// The list function(0), function(1) and so on.
template <class Function>
std::vector<double> tabulate(std::size_t count, const Function& function) {
  std::vector<double> values(count);
  for (std::size_t k = 0; k < count; ++k) values[k] = function(k);
  return values;
}

template <class... Parts>
auto refused_with(const Parts&... parts) {
  return testing::ThrowsMessage<InputError>(testing::AllOf(testing::HasSubstr(parts)..., testing::_));
}

}  // namespace meltemi::tests
