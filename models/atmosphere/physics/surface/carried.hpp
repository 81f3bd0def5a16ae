#pragma once

#include <meltemi/models/atmosphere/data/saved_run.hpp>
#include <meltemi/models/atmosphere/process/setup.hpp>
#include <meltemi/models/driver/input/shared_variable.hpp>

namespace meltemi::atmosphere::impl {

/// Sets a field to the one of that name which the run's initial_checkpoint holds, and says whether there is
/// one.
template <class Grid>
bool carry_over(const Setup<Grid>& setup, const SurfaceField<typename Grid::Real, Grid>& field,
                const std::string& name) {
  const std::string& path = setup.config.text("initial_checkpoint");
  if (path.empty()) return false;
  const SavedRun saved(path);
  if (!saved.checkpoint().holds("held " + name)) return false;
  const std::vector<double> values =
      saved.held_at(name, driver::impl::places_of(driver::impl::layout_of(setup.grid)));
  field.set_values(std::vector<typename Grid::Real>(values.begin(), values.end()));
  return true;
}

}  // namespace meltemi::atmosphere::impl
