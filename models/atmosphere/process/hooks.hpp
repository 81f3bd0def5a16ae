#pragma once

#include <functional>
#include <string>
#include <variant>

#include <meltemi/models/atmosphere/process/slots.hpp>
#include <meltemi/models/atmosphere/thermodynamics/thermodynamics.hpp>
#include <meltemi/models/driver/interface/verdict.hpp>
#include <meltemi/models/driver/time/duration.hpp>

namespace meltemi::atmosphere {

/// The atmosphere at one moment, as a process sees it.
template <class Grid>
struct Air {
  const State<Grid>& y;
  const Thermodynamics<Grid>& thermo;  ///< With the temperatures of y.
  const Slots<Grid>& slots;
  double time;     ///< Seconds since start_date.
  double elapsed;  ///< Seconds since the initial state.
};

/// The totals that a process leaves as they are. check_conservation tests those that all processes do.
struct Conserved {
  bool mass = false;  ///< With the water.
  bool energy = false;
  bool species = false;
};

namespace impl {

/// What the processes of a run have asked for, in their order.
template <class Grid>
struct Hooks {
  using Real = typename Grid::Real;
  using Hook = std::function<void(const Air<Grid>&)>;
  using Centers = CenterField<Real, Grid>;
  using Surface = SurfaceField<Real, Grid>;

  struct Update {
    Hook hook;
    driver::Duration interval;  ///< Zero if it has no results to hold.
  };
  struct Held {
    std::variant<Centers, FaceField<Real, Grid>, Surface> field;
    std::function<void()> if_absent;
  };
  struct Falling {
    int species;
    Centers speed;
    Account<Grid> fallen;
  };
  template <class Field>
  struct FieldOutput {
    std::string short_name;
    Field field;  ///< If empty, `fill` gets one that variables share.
    std::function<void(const Field&, const Air<Grid>&)> fill;
  };

  std::vector<Update> updates;
  Hook exchange;
  std::vector<std::function<void(const State<Grid>&, const Air<Grid>&)>> tendencies;
  std::vector<std::function<void(const State<Grid>&, const Air<Grid>&, double)>> implicit_steps;
  std::vector<Hook> after_steps;
  std::vector<std::function<void()>> after_restores;
  Conserved conserved{true, true, true};

  std::vector<Held> held;
  std::vector<Falling> falling;
  std::vector<FieldOutput<Centers>> profiles;
  std::vector<FieldOutput<Surface>> surfaces;
  std::vector<std::pair<std::string, std::function<double()>>> totals;
  std::vector<std::pair<std::string, std::function<driver::Verdict(const Air<Grid>&)>>> checks;
};

}  // namespace impl

}  // namespace meltemi::atmosphere
