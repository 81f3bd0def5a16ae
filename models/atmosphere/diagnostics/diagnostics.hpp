#pragma once

#include <meltemi/models/atmosphere/stepping/equations.hpp>
#include <meltemi/models/driver/fields/model.hpp>

namespace meltemi::atmosphere::impl {

/// The field that variables on centres share, and what sets any field to one of the core's plain variables.
template <class Grid>
struct ProfileSource {
  using Scalar = CenterField<typename Grid::Real, Grid>;
  Scalar values;
  std::function<void(const Scalar&, std::string_view short_name)> find;
};

/// Tells the model how to find the variables on centres. The equations must outlive it.
template <class Grid>
ProfileSource<Grid> add_profile_outputs(driver::Model& model, const Equations<Grid>& equations,
                                        bool with_pressure_levels);

/// The same for the variables without levels.
template <class Grid>
void add_surface_outputs(driver::Model& model, const Equations<Grid>& equations, bool with_pressure_levels);

/// The same for those that follow from them. It comes last, since the first output of a name holds.
template <class Grid>
void add_derived_outputs(driver::Model& model, const Equations<Grid>& equations,
                         const ProfileSource<Grid>& profiles);

}  // namespace meltemi::atmosphere::impl
