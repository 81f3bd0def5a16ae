#pragma once

#include <meltemi/models/atmosphere/cases/dephy/dephy_file.hpp>

namespace meltemi::atmosphere::impl {

Scenario::Surface surface_of(const DephyFile& file);

/// `with_radiation` adds the tendency that stands in for radiation, if the file has one.
Scenario::Forcing forcing_of(const DephyFile& file, bool with_radiation);

/// The initial temperature that the air would have without condensate, and all its water per mass.
std::vector<double> initial_temperatures(const DephyFile& file);
std::vector<double> initial_humidities(const DephyFile& file);

}  // namespace meltemi::atmosphere::impl
