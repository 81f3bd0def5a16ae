#pragma once

#include <vector>

#include <meltemi/core/fields/field.hpp>
#include <meltemi/operators/remap/target_points.hpp>

namespace meltemi::impl {

/// Gives one component of a horizontal vector at the places in this rank's share of a sphere. The vectors at
/// the four nearest nodes are carried there along great circles, and then weighted bilinearly. It neither
/// allocates nor waits.
template <class Real>
class VectorPlaceChange {
 public:
  VectorPlaceChange(const HorizontalGrid<Real>& grid, const TargetPoints& places, Direction direction);
  /// Their indices, rising.
  [[nodiscard]] const std::shared_ptr<const std::vector<int>>& own_places() const { return own_places_; }
  /// `along` is the component in that direction, and `across` the other. All places of the lowest level come
  /// first.
  void operator()(Real* result, const Strided<Real>& along, const Strided<Real>& across, int levels) const;

  /// The part of one node in the value at a place.
  struct Term {
    int element;
    int node;
    Real along;
    Real across;
  };

 private:
  Context context_;
  std::shared_ptr<const std::vector<int>> own_places_;
  std::shared_ptr<const Term> terms_;  // Four for each place.
};

}  // namespace meltemi::impl
