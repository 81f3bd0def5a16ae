#pragma once

#include <map>
#include <memory>

#include <meltemi/models/atmosphere/output/diagnostics.hpp>
#include <meltemi/models/driver/model.hpp>
#include <meltemi/operators/remap/remap.hpp>

namespace meltemi::atmosphere::impl {

/// Makes probes of a running atmosphere. Their reductions accumulate on the device, at the model's own nodes.
template <class Grid>
class ProbeMaker {
  using Real = typename Grid::Real;

 public:
  ProbeMaker(const State<Grid>& y, const Physics<Grid>& physics, const Settings& settings)
      : y_(y), physics_(physics), settings_(settings) {}

  std::unique_ptr<driver::Probe> make(const std::string& short_name, driver::Reduction reduction,
                                      const driver::OutputPlaces& places);

 private:
  State<Grid> y_;
  Physics<Grid> physics_;
  Settings settings_;
  CenterField<Real, Grid> workspace_;
  std::map<std::array<int, 2>, std::shared_ptr<const Remap<Real>>> remaps_;  // by longitudes and latitudes
};

}  // namespace meltemi::atmosphere::impl
