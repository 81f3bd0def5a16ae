#pragma once

#include <meltemi/models/atmosphere/process/description.hpp>

namespace meltemi::atmosphere::impl {

/// Eddy diffusion by the turbulent kinetic energy, under this choice of `turbconv`.
Process tke_diffusion(const char* name, const char* choice);

}  // namespace meltemi::atmosphere::impl
