#pragma once

#include <span>
#include <vector>

#include <meltemi/operators/remap/levels.hpp>
#include <meltemi/operators/remap/target_points.hpp>

namespace meltemi {

/// How values between nodes are found.
enum class Interpolation : std::uint8_t {
  spectral,  ///< With the element's own polynomials.
  bilinear,  ///< Between the four nearest nodes; it never overshoots.
  /// For the eastward or northward part of a vector: bilinear, but beyond 60° it follows the turning of east
  /// and north around the pole.
  vector_component,
};

namespace impl {

/// Interpolates to the places in this rank's share, on the device. It neither allocates nor waits.
template <class Real>
class PlaceChange {
 public:
  PlaceChange(const HorizontalGrid<Real>& grid, const TargetPoints& places, Interpolation interpolation);
  [[nodiscard]] const HorizontalGrid<Real>& grid() const { return grid_; }
  [[nodiscard]] int all_places() const { return all_places_; }
  /// Their indices, rising.
  [[nodiscard]] const std::shared_ptr<const std::vector<int>>& own_places() const { return own_places_; }
  /// All places of the lowest level come first.
  void operator()(Real* result, const Strided<Real>& numbers, int levels) const;

 private:
  HorizontalGrid<Real> grid_;
  int all_places_;
  std::shared_ptr<const std::vector<int>> own_places_;
  std::shared_ptr<const int> elements_;
  std::shared_ptr<const Real> weights_;  // [place][axis][node on that axis]
  // The places whose weights are not a product of those of the axes.
  int polar_count_ = 0;
  std::shared_ptr<const int> polar_places_;
  std::shared_ptr<const Real> polar_weights_;  // [polar place][node]
};

/// Gives that order to the values at the nodes themselves.
template <class Real>
void order_by_level(const Context& context, const Extents& extents, Real* result,
                    const Strided<Real>& numbers);

}  // namespace impl

/// Interpolates fields of numbers from a horizontal grid, or an extrusion of it, to fixed places. All ranks
/// give the same places, and each gets every value.
template <class Real>
class Remap {
 public:
  /// Finds the weights once. Throws InputError for a place that is not on the mesh.
  Remap(const HorizontalGrid<Real>& grid, std::span<const Coordinates> places,
        Interpolation interpolation = Interpolation::spectral)
      : change_(grid, {static_cast<int>(places.size()), [places](int k) { return places[k]; }},
                interpolation) {}

  /// The values on the host: all places of the lowest level first.
  template <class Space>
    requires Space::has_nodes
  [[nodiscard]] std::vector<Real> operator()(const Field<Real, Space>& field) const {
    return interpolate(access_of(field).use(), to_read(field).strided(), field.space().extents().levels);
  }

  /// The same on other levels. Each column is interpolated to them first.
  template <class Space>
    requires Space::has_nodes
  [[nodiscard]] std::vector<Real> operator()(const Field<Real, Space>& field,
                                             const LevelsOf<Space>& levels) const {
    const VIJFH<Real> moved = impl::on_levels(field, levels);
    return interpolate(access_of(field).use(), moved.strided(), moved.extents().levels);
  }

 private:
  [[nodiscard]] std::vector<Real> interpolate(impl::FieldUse use, const Strided<Real>& numbers,
                                              int levels) const;

  impl::PlaceChange<Real> change_;
};

/// Every pair of a longitude and a latitude, both in degrees, as places; longitude varies fastest.
std::vector<Coordinates> longitude_latitude_places(std::span<const double> longitudes,
                                                   std::span<const double> latitudes);

}  // namespace meltemi
