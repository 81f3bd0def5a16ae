#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <meltemi/models/driver/interface/definition.hpp>

namespace meltemi::driver {

namespace impl {
class Checkpoint;
struct RunSettings;
struct Saved;
}  // namespace impl

/// The layers of a config. Of the values of a key, the last in this order wins.
struct ConfigSource {
  std::vector<std::string> files{};
  std::string yaml{};  ///< The text of one more file.
};

/// The state is no longer finite. The message says where.
struct BlowUp : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A model that your own program steps. It writes no files but those that you save, and a program may hold
/// any number of them. Kokkos must be running while it exists. All ranks make the same calls, and lists of
/// values are each rank's share: the level varies fastest, then the column, then the component.
class Simulation {
 public:
  /// Throws an InputError that lists every problem of the config.
  Simulation(const Definition& model, const ConfigSource& config);
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// What the command line would have said of the config, and of the checkpoints restored so far.
  [[nodiscard]] const std::vector<std::string>& notices() const;

  /// In seconds since start_date.
  [[nodiscard]] double time() const;
  /// In seconds.
  [[nodiscard]] double dt() const;
  /// Whether it has reached t_end. It can step on.
  [[nodiscard]] bool has_ended() const;
  /// Takes so many steps. Throws BlowUp, for which it looks as check_nan_every says.
  void step(std::int64_t count = 1);
  /// Takes the steps that reach that time.
  void run_until(double time);

  /// Of the prognostic fields, and of those that the model holds between steps.
  [[nodiscard]] std::vector<std::string> field_names() const;
  /// As the model stores them.
  [[nodiscard]] std::vector<double> get(const std::string& field) const;
  /// Replaces them, and all that follows from them. The copies of a shared node must get equal values.
  void set(const std::string& field, std::span<const double> values);

  /// Any variable that the config could write, at the model's own points.
  [[nodiscard]] std::vector<double> diagnostic(const std::string& short_name);
  /// Where those points are: "z" for each level, and "lon" and "lat", or "x" and "y", for each column.
  [[nodiscard]] std::map<std::string, std::vector<double>> coordinates(const std::string& short_name);
  /// The relative change of each of the model's totals, net of its sources. What set() adds counts as drift.
  [[nodiscard]] std::map<std::string, double> drifts() const;
  /// Of the prognostic fields. It does not depend on threads or ranks.
  [[nodiscard]] std::uint64_t state_hash() const;

  /// Writes a checkpoint, which the command line can continue too. It replaces no file but a checkpoint.
  void save(const std::filesystem::path& path);
  /// Goes to the state and the time of a checkpoint. If that is refused, nothing has changed.
  void restore(const std::filesystem::path& path);

  // The rest is for the command line, which also keeps unfinished averages in its checkpoints.
  Simulation(impl::Runnable& model, const impl::RunSettings& settings);
  void advance();
  void save(const std::filesystem::path& path, const std::vector<impl::Saved>& more);
  void restore(const impl::Checkpoint& checkpoint);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace meltemi::driver
