#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace meltemi::driver {

/// Model time. It is an integer, so it never drifts.
using Duration = std::chrono::microseconds;

/// A quantity that a model can write.
struct Variable {
  std::string short_name;
  std::string long_name;
  std::string standard_name;  ///< From the CF table, or empty.
  std::string units;
};

/// How the samples of one output period are combined.
enum class Reduction : std::uint8_t { snapshot, average, minimum, maximum };

/// Where the user wants a variable's values.
struct OutputPlaces {
  bool native = false;                       ///< At the model's own nodes, not on a regular grid.
  std::optional<std::array<int, 3>> points;  ///< Size of the regular grid: longitude, latitude, height.
};

struct Dimension {
  std::string name;
  std::size_t size = 0;
};

/// Positions along one dimension. One that is not named as its dimension is a CF auxiliary coordinate.
struct Coordinate {
  Variable variable;
  std::string dimension;
  std::string axis;  ///< "X", "Y", "Z" or empty.
  std::vector<double> values;
};

/// The shape of one record of a variable; no dimensions for a global total.
struct OutputGrid {
  std::vector<Dimension> dimensions;  ///< Slowest first.
  std::vector<Coordinate> coordinates;
};

/// Follows one variable of a running model.
class Probe {
 public:
  virtual ~Probe() = default;
  [[nodiscard]] virtual const OutputGrid& grid() const = 0;
  /// Folds the model's present state into the reduction.
  virtual void sample() = 0;
  /// The reduction of the samples since the last call, in the order of grid().
  virtual std::vector<double> take() = 0;
};

/// Global totals, less what sources and boundaries have added since the start.
struct Budget {
  double mass = 0;
  double energy = 0;
};

/// Facts about a model that do not change while it runs.
struct ModelFacts {
  std::string description;  ///< One line: the geometry and its size.
  std::string backend;
  std::int64_t points = 0;  ///< Stored centre nodes.
  int ranks = 1;
  bool single_precision = false;
  std::vector<Variable> variables;
  std::vector<std::string> default_averages;  ///< Short names in the default set of diagnostics.
};

/// What the driver needs of a set of equations.
class Model {
 public:
  virtual ~Model() = default;
  [[nodiscard]] virtual ModelFacts facts() const = 0;
  /// Advances from `time` by one step. May return before a device has finished.
  virtual void step(Duration time) = 0;
  /// Returns once all steps have finished.
  virtual void wait() = 0;
  virtual std::unique_ptr<Probe> probe(const std::string& short_name, Reduction reduction,
                                       const OutputPlaces& places) = 0;
  virtual Budget budget() = 0;
  /// Of the prognostic state; independent of threads and tiling.
  virtual std::uint64_t state_hash() = 0;
  /// Names the field, place and level of a value that is not finite, if there is one.
  virtual std::optional<std::string> find_blow_up() = 0;
  /// Starts to time the model's kernels.
  virtual void start_profile() = 0;
  /// A table of the times since start_profile().
  virtual std::string profile_report() = 0;
};

}  // namespace meltemi::driver
