#pragma once

#include <meltemi/models/atmosphere/physics/radiation/sunlight.hpp>
#include <meltemi/models/radiation/rrtmgp.hpp>

namespace meltemi::atmosphere::impl {

/// What band radiation sees of the model's air.
template <class Grid>
class BandInput {
 public:
  using Real = typename Grid::Real;

  /// Takes the fields and the parameters of add_band_input().
  explicit BandInput(Setup<Grid>& setup);

  void set_air(const Air<Grid>& air) const;
  void set_ends(const Air<Grid>& air, const SurfaceField<Sun<Real>, Grid>& sun) const;
  [[nodiscard]] const radiation::Columns<Grid>& columns() const { return columns_; }

 private:
  radiation::Columns<Grid> columns_;
  CenterField<Real, Grid> vapor_;
  SurfaceField<Real, Grid> seeds_;
  ParameterValue<Grid> droplets_, ice_radius_;
  bool has_idealized_vapor_, has_idealized_clouds_;
};

/// Declares them, with the keys.
void add_band_input(Process& process);

}  // namespace meltemi::atmosphere::impl
