#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <meltemi/models/driver/interface/portion.hpp>
#include <meltemi/models/driver/interface/variable.hpp>
#include <meltemi/models/driver/interface/verdict.hpp>
#include <meltemi/models/driver/time/duration.hpp>
#include <meltemi/operators/remap/extrapolation.hpp>

// A model as the run loop sees it, without Kokkos.
namespace meltemi::driver::impl {

/// How the samples of one output period are combined.
enum class Reduction : std::uint8_t { snapshot, average, minimum, maximum, variance, covariance };

/// Over which places a record is averaged: along each row of the regular grid, or over all nodes.
enum class Across : std::uint8_t { nothing, rows, all };

/// What a variable's vertical dimension counts.
enum class Vertical : std::uint8_t { model_levels, heights, pressures };

/// Where the user wants a variable's values, and what its standard name says of the way there.
struct OutputLayout {
  bool native = false;                       ///< At the model's own nodes, not on a regular grid.
  std::optional<std::array<int, 3>> points;  ///< Size of the regular grid: east, north, up.
  Vertical vertical = Vertical::model_levels;
  Extrapolation extrapolation = Extrapolation::constant;
  /// For a vector's component: the short names of all variables that have its standard name, with the one
  /// direction and with the other.
  std::vector<std::string> eastward{}, northward{};
  std::vector<double> pressures{};  ///< In Pa, rising; empty for the standard ones.
  Across mean = Across::nothing;
};

struct Dimension {
  std::string name;
  std::size_t size = 0;
};

inline std::size_t size_of(const std::vector<Dimension>& shape) {
  std::size_t size = 1;
  for (const Dimension& dimension : shape) size *= dimension.size;
  return size;
}

/// Positions along one dimension. One that is not named as its dimension is a CF auxiliary coordinate.
struct Coordinate {
  Variable variable;
  std::string dimension;  ///< Empty for a single value.
  std::string axis;       ///< "X", "Y", "Z" or empty.
  std::vector<double> values;
  std::function<double(std::size_t)> value_at{};  ///< In their place, if there is one for each node.
  std::vector<double> bounds{};                   ///< Both edges of each value's cell, if it has one.
};

/// The shape of one record of a variable; no dimensions for a global total.
struct OutputGrid {
  std::vector<Dimension> dimensions;  ///< Slowest first.
  std::vector<Coordinate> coordinates;
  Portion portion{};  ///< Of a record.
  /// The true height of each point, where levels follow terrain. Several grids share the values.
  std::shared_ptr<const std::vector<double>> heights{};
  Portion portion_of_heights{};
  bool has_gaps = false;  ///< NaN in a record stands for a missing value.
};

/// Waits for a record that is on its way from the device, and gives its values. Any thread may call it. It
/// may reuse the memory of `spare`, since fresh pages cost as much as writing the record does.
using PendingRecord = std::function<std::vector<double>(std::vector<double> spare)>;

/// Numbers that a checkpoint keeps.
struct Saved {
  std::string label;
  std::vector<Dimension> shape;  ///< Slowest first.
  bool single_precision = false;
  std::function<std::vector<double>()> get;
  std::function<void(std::span<const double>)> set;
  Portion portion{};                  ///< That `get` gives and `set` takes.
  std::function<void()> if_absent{};  ///< Called in place of `set`; without it, a checkpoint must hold them.

  /// Refers to `values`, which must outlive it.
  static Saved numbers(std::string label, std::span<double> values) {
    return {
        std::move(label),
        {{"numbers", values.size()}},
        false,
        [values] { return std::vector(values.begin(), values.end()); },
        [values](std::span<const double> given) { std::copy(given.begin(), given.end(), values.begin()); }};
  }
};

/// Follows one variable of a running model.
class Probe {
 public:
  virtual ~Probe() = default;
  [[nodiscard]] virtual const OutputGrid& grid() const = 0;
  /// Folds the model's present state, with a weight above zero, into the reduction of samples whose weights
  /// add up to `earlier`. With none, it starts afresh.
  virtual void sample(std::int64_t earlier, std::int64_t weight = 1) = 0;
  /// Sends the reduction so far to the host, in the order of grid(). The record before it must have been
  /// collected, as both use one buffer. A snapshot is sent by sample() itself.
  virtual PendingRecord send() = 0;
  /// The same as it is held, for any reduction but a snapshot. Setting one part may add others after it.
  virtual std::vector<Saved> partial() = 0;
  /// The one part that a checkpoint of format 1 has. Setting it replaces the values of a single sample.
  virtual Saved partial_of_format_1() { return partial().front(); }
  /// What that part would lack of the last sample, as it was not extrapolated; or nothing.
  virtual std::vector<double> shortfall_of_format_1() { return {}; }

  /// The variable whose mean over the same samples send() needs too, as for a vector; or nothing.
  [[nodiscard]] virtual std::string partner() const { return {}; }
  /// Gives it the probe of that mean, which must outlive its last send().
  virtual void join(Probe& /*partner*/) {}
};

/// A call of Probe::sample().
struct Sample {
  Probe* probe;
  std::int64_t earlier;
  std::int64_t weight;
};

/// A global total whose drift is reported.
struct Total {
  std::string name;
  std::optional<double> epsilons;  ///< The relative drift that check_conservation allows, if it is conserved.
  std::function<double()>
      scale{};  ///< The drift is relative to this or to the first total, whichever is larger.
};

struct Check {
  std::string name;
  std::function<Verdict()> test;
};

/// Facts about a model that do not change while it runs.
struct ModelFacts {
  std::string description;  ///< One line: the geometry and its size.
  std::string backend;
  std::int64_t points = 0;  ///< Stored centre nodes.
  int ranks = 1;
  bool single_precision = false;
  int horizontal_axes = 2;
  std::vector<double> faces{};  ///< Their heights; none without levels.
  Portion ground{};             ///< Of the heights of the terrain. Its layer is empty if the grid is flat.
  std::vector<Total> totals{};
  std::vector<Check> checks{};
};

/// What the run loop needs of a set of equations. Every rank makes the same calls.
class Runnable {
 public:
  virtual ~Runnable() = default;
  [[nodiscard]] virtual ModelFacts facts() const = 0;
  /// The height of the terrain at each of this rank's nodes; empty if the grid is flat.
  [[nodiscard]] virtual std::vector<double> ground() const = 0;
  /// Advances from `time`. May return before a device has finished.
  virtual void step(Duration time, Duration dt) = 0;
  /// Returns once all steps have finished.
  virtual void wait() = 0;
  virtual std::unique_ptr<Probe> probe(const std::string& short_name, Reduction reduction,
                                       const OutputLayout& places) = 0;
  /// Follows the covariance of two variables, or the variance of one that is given twice.
  virtual std::unique_ptr<Probe> covariance(const std::array<std::string, 2>& short_names,
                                            const std::array<OutputLayout, 2>& places) = 0;
  /// Samples several of this model's probes, and shares the work that they have in common.
  virtual void sample(std::span<const Sample> samples) = 0;
  /// The present value of each of the totals of facts().
  virtual std::vector<double> budget() = 0;
  /// Of the prognostic state; independent of threads, tiling and ranks.
  virtual std::uint64_t state_hash() = 0;
  /// Names the field, place and level of a value that is not finite, if there is one.
  virtual std::optional<std::string> find_blow_up() = 0;
  /// All that one step leaves to the next, under distinct labels.
  virtual std::vector<Saved> saved() = 0;
  /// Called once all of those have been set.
  virtual void restored() = 0;
  /// Starts to time the model's kernels.
  virtual void start_profile() = 0;
  /// A table of the times since start_profile().
  virtual std::string profile_report() = 0;
};

}  // namespace meltemi::driver::impl
