#pragma once

#include <vector>

#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/driver/steppers/stability.hpp>

namespace meltemi::atmosphere::impl {

/// The initial air, as far as it is known before the model is made.
struct TypicalAir {
  double temperature = 300;  ///< Near the ground.
  double wind = 0;           ///< The greatest.
};

driver::impl::Wavenumbers horizontal_wavenumbers(const Settings& settings);

driver::Scheme scheme_of(Stepper stepper);

/// What the explicit terms allow. `faces` are the heights of those on flat ground.
driver::StepLimit step_limit(const Settings& settings, const std::vector<double>& faces,
                             const TypicalAir& air);

}  // namespace meltemi::atmosphere::impl
