#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <meltemi/models/atmosphere/config/parameters.hpp>
#include <meltemi/models/atmosphere/domain/domain.hpp>
#include <meltemi/models/atmosphere/thermodynamics/constants.hpp>
#include <meltemi/models/driver/interface/variable.hpp>
#include <meltemi/models/driver/time/duration.hpp>

namespace meltemi::atmosphere {

/// What the rest of the atmosphere must know of a process, before anything is allocated.
enum class Role : std::uint8_t {
  feels_ground,      ///< It reads the ground's temperature or latitude.
  has_own_friction,  ///< So vertical diffusion, and the surface fluxes under it, leave the wind alone.
  keeps_symmetry,    ///< Its climate needs noise at the start, or the hemispheres would mirror each other.
  diffuses_along_levels,  ///< It fills Damping::horizontal_viscosity.
  acts_implicitly,        ///< It gives an implicit_step(), or implicit mixing.
  reads_clouds,           ///< It needs Slots::cloud.
  mixes_vertically,       ///< It fills Slots::mixing, which only one process can.
  sets_ground,            ///< It sets Ground::temperature, so it is updated before those that feel it.
  needs_short_steps       ///< Its stability is not known, so `auto` takes ARS343 and at most 600 s.
};

/// Something that the air carries, per mass of it. It is advected, diffused, mixed, limited and saved.
struct Species {
  driver::Variable variable;     ///< Of its mixing ratio.
  bool falls = false;            ///< At Setup::fall_speed(), and out through the ground.
  bool can_be_negative = false;  ///< Otherwise negative values are removed after each step.
  bool is_mixed = true;          ///< By Slots::mixing.
  bool is_passive = true;        ///< Plumes carry it, and leave it as it is.
};

namespace impl {
struct Scenario;
}

/// What a config has chosen, as far as any process may need it.
struct Settings {
  Domain domain;
  Constants constants;
  Parameters parameters;
  std::optional<Moisture> moisture;  ///< None in dry air.
  std::vector<Species> species;      ///< One for each of the state's tracers.
  std::vector<Role> roles;           ///< Of all processes that are on.
  std::shared_ptr<const impl::Scenario>
      scenario;  ///< What the initial condition brings with it, if anything.
  driver::Duration t_start{};
  driver::Duration dt =
      std::chrono::seconds(600);  ///< `auto` is chosen only after the checks of the processes.

  /// Whether any process that is on has it.
  [[nodiscard]] bool has(Role role) const { return std::ranges::count(roles, role) > 0; }
};

}  // namespace meltemi::atmosphere
