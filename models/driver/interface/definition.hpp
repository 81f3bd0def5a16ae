#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <meltemi/models/driver/config/config.hpp>
#include <meltemi/models/driver/interface/variable.hpp>
#include <meltemi/models/driver/steppers/stability.hpp>

namespace meltemi::driver {

namespace impl {
class Runnable;
}

/// What a model would need. Zero stands for unknown.
struct Estimate {
  std::int64_t points = 0;  ///< Stored nodes on centres, on all ranks.
  double bytes = 0;         ///< On all ranks, without diagnostics.
  std::string remark{};     ///< One more line for the `check` command, such as a Courant number.
  /// Short names of the variables that have a value at each point. Their diagnostics add to the bytes.
  std::vector<std::string> at_all_points{};
};

/// What depends on a config, and must be known before the model is made.
struct Plan {
  std::vector<Variable> variables;             ///< At first, all those of the definition.
  std::string parameters{};                    ///< TOML to record with the output.
  bool has_pressure = false;                   ///< Whether the model will call Model::pressure().
  std::vector<std::string> only_on_request{};  ///< Short names that the default set leaves out.
  // limit_step() sets these.
  std::optional<StepLimit> step_limit{};
  bool step_is_chosen = false;
};

/// For a definition's `check`. It refuses a `dt` beyond the limit. For `dt: auto`, or a default that is not
/// safe, it chooses the step, which Config::duration() then gives.
void limit_step(Config& config, Plan& plan, const StepLimit& limit);

/// All that the driver must know to run a model from YAML.
struct Definition {
  /// A function that takes the config and returns a Model.
  using Maker = std::function<std::shared_ptr<impl::Runnable>(const Config&)>;

  /// The value of the key `model`.
  std::string name;
  /// Besides the keys of every model. One with the name of such a key replaces it.
  std::vector<Key> keys{};
  /// All that the model can write, under any config.
  std::vector<Variable> variables{};
  /// Makes the model in single precision. Give one maker or both; FLOAT_TYPE chooses.
  Maker make_float32{};
  /// Makes it in double precision.
  Maker make_float64{};

  /// Without one, the default diagnostics are the averages of all variables.
  std::optional<DefaultSet> default_set{};
  /// Finds what no single key's rule can, with Config::reject() and Config::no_effect().
  std::function<void(Config&, Plan&)> check{};
  /// Called with a valid config, before the back end starts.
  std::function<Estimate(const Config&)> estimate{};
  /// Markdown for the `keys` command to print after the keys.
  std::string notes{};
};

/// A whole program: does what the command line says, and gives the exit code. The key `model` chooses among
/// the models; the first is the default. It starts and stops Kokkos, unless that is running already.
int main(int argc, char** argv, const std::vector<Definition>& models);

/// The same for one model.
inline int main(int argc, char** argv, const Definition& model) {
  return main(argc, argv, std::vector<Definition>(1, model));
}

}  // namespace meltemi::driver
