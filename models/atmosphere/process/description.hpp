#pragma once

#include <functional>
#include <string>
#include <vector>

#include <meltemi/models/atmosphere/process/on_grids.hpp>
#include <meltemi/models/atmosphere/process/settings.hpp>
#include <meltemi/models/driver/config/config.hpp>

namespace meltemi::atmosphere {

template <class Grid>
class Setup;

/// The value of a key, in its standard spelling.
struct Choice {
  std::string key{};
  std::string value{};
};

/// Where a field has its values.
enum class On : std::uint8_t { centers, faces, surface };

/// A field that a process takes with Setup::field(). held() and derived() make these.
struct Storage {
  std::string name;
  On place;
  bool is_held;
  int numbers;  ///< At each point.
};

/// A field of numbers that one step leaves to the next. Checkpoints keep it, and a Simulation can set it.
inline Storage held(std::string name, On place) { return {std::move(name), place, true, 1}; }
/// A field that follows from the config, the state and what is held.
inline Storage derived(std::string name, On place, int numbers = 1) {
  return {std::move(name), place, false, numbers};
}

/// Whether a variable is among the default diagnostics.
enum class Written : std::uint8_t { on_request, averaged, averaged_often };

/// A variable that a process gives with Setup::output().
struct Output {
  driver::Variable variable;
  On place = On::surface;  ///< Centres or the surface. A global total counts as the latter.
  Written written = Written::on_request;
  bool needs_water = false;  ///< A dry run lacks it.
};

/// How fast an explicit term damps its fastest mode. It limits the step.
struct DampingRate {
  double rate;          ///< 1/s
  std::string cause{};  ///< For the message. Without one it shortens `dt: auto`, but refuses no step.
};

namespace impl {
template <class Grid>
using SetUpOn = std::function<void(Setup<Grid>&)>;
}

/// A generic function of a Setup. It is compiled for all six grids; SetUp::of<Grids...>(function) takes
/// fewer.
using SetUp = impl::OnGrids<impl::SetUpOn>;

/// A part of the physics. The key page, the memory estimate, checkpoints and budgets follow from it.
/// Processes may share keys and parameters; and variables, if they are never on together.
struct Process {
  std::string name;  ///< As in "... is off".
  /// It is on when the key has that value, which joins the key's choices; and always, without a key.
  Choice when{};
  std::vector<driver::Key> switches{};  ///< The keys that turn it on or off.
  std::vector<driver::Key> keys{};      ///< Those that act only while it is on.
  std::vector<Parameter> parameters{};
  std::vector<Species> species{};
  std::vector<Storage> fields{};
  std::vector<Output> variables{};
  std::vector<Role> roles{};

  /// A further condition for being on. Of the settings it may read the domain, the moisture and the times.
  std::function<bool(driver::Config&, const Settings&)> is_on{};
  /// Refuses what it cannot do, and says what has no effect.
  std::function<void(driver::Config&, Settings&)> check{};
  /// Called with a valid config.
  std::function<std::vector<DampingRate>(const driver::Config&, const Settings&)> damping{};
  /// Takes its fields, and says what it does in a step.
  SetUp set_up{};
};

}  // namespace meltemi::atmosphere
