#pragma once

#include <meltemi/models/atmosphere/config/reading.hpp>
#include <meltemi/models/atmosphere/domain/domain.hpp>

namespace meltemi::atmosphere::impl {

std::vector<driver::Key> domain_keys();

/// The geometry, the levels and the terrain.
Domain read_domain(LayeredConfig& config);

/// What needs the planet's radius too.
void check_domain(LayeredConfig& config, const Domain& domain);

}  // namespace meltemi::atmosphere::impl
