#pragma once

#include <meltemi/core/meshes/mesh.hpp>
#include <meltemi/core/topology/partition.hpp>
#include <meltemi/models/driver/interface/runnable.hpp>
#include <meltemi/operators/remap/target_points.hpp>

// Fields without their types, so that what the driver does with them is compiled once, and without Kokkos.
namespace meltemi::driver::impl {

/// Where a field's values lie, and how many there are.
struct FieldShape {
  std::string grid;             ///< Its description.
  const Mesh* mesh = nullptr;   ///< Null for columns. The field keeps it alive.
  std::vector<double> xi{};     ///< The nodes along an edge of the reference element.
  std::vector<double> faces{};  ///< The heights of the grid's faces; none for a field on a surface.
  int levels = 1;
  int nodes = 1;
  int elements = 1;  ///< On all ranks.
  Share share{};
  int components = 1;
  bool single_precision = false;
  bool over_terrain = false;  ///< Then `faces` are as on flat ground.

  [[nodiscard]] bool on_faces() const { return std::ssize(faces) == levels; }
  /// Of layers that have this many values for each element.
  [[nodiscard]] Portion portion(std::size_t per_element) const {
    return {per_element * elements, per_element * share.first, per_element * share.count};
  }
};

struct PointIndex {
  int level = 0;
  int node = 0;
  int element = 0;
};

class AnyField {
 public:
  virtual ~AnyField() = default;
  [[nodiscard]] virtual const std::string& name() const = 0;
  [[nodiscard]] virtual FieldShape shape() const = 0;
  /// The height of the lowest face at each node, over terrain; otherwise empty.
  [[nodiscard]] virtual std::vector<double> ground() const = 0;
  /// Of this rank's share. Level varies fastest, then node, element and component.
  [[nodiscard]] virtual std::vector<double> values() const = 0;
  virtual void set_values(std::span<const double> values) const = 0;
  [[nodiscard]] virtual std::uint64_t hash() const = 0;
  [[nodiscard]] virtual std::optional<PointIndex> first_not_finite() const = 0;
};

/// What a field is to horizontal interpolation.
enum class Remapping : std::uint8_t {
  scalar,
  lone_component,  ///< Of a vector whose other one the model does not give.
  eastward,
  northward
};

struct PressureSource;

/// Turns each level of a record into a few weighted means. Each takes some runs of this rank's places.
struct SpatialMean {
  int count = 1;
  std::vector<int> starts{0};     ///< Of the runs, and then the end of the last.
  std::vector<int> mean_of{};     ///< For each run.
  std::vector<double> weights{};  ///< For each place, up to 1.
};

/// A field of numbers, with what output needs besides. Other fields given to it must be of its precision.
class OutputField {
 public:
  /// Weights for horizontal interpolation, in the field's precision.
  struct AnyRemap {
    std::shared_ptr<const void> weights;
    Portion portion;
    std::shared_ptr<const SpatialMean> mean{};  ///< What follows, if anything. It needs no weights.
  };
  using Pointer = std::shared_ptr<const OutputField>;
  /// Moves a field to other levels.
  using LevelChange = std::function<void(const OutputField& from, const OutputField& to)>;
  /// Sends a field to the host, with all places of the lowest level first. `partner` is the other component,
  /// if the remap takes two.
  using Sender = std::function<PendingRecord(const OutputField& field, const OutputField* partner)>;

  /// What a mean needs besides its own field.
  struct MeanParts {
    Pointer remainder;  ///< What rounding has dropped.
    Pointer coverage;   ///< The share of the weight that had a value; null if NaN is not passed over.
    Pointer coverage_remainder;
  };

  /// The minimum or the maximum at each place of a record.
  class ExtremeRecord {
   public:
    virtual ~ExtremeRecord() = default;
    virtual void fold(const AnyRemap& remap, const OutputField& field, const OutputField* partner,
                      bool is_first) = 0;
    virtual PendingRecord send() = 0;
    [[nodiscard]] virtual std::vector<double> values() const = 0;
    virtual void set_values(std::span<const double> values) = 0;
  };

  /// The covariance of two variables at each place of a record. It passes over samples in which one is NaN.
  class CovarianceRecord {
   public:
    virtual ~CovarianceRecord() = default;
    /// Takes the sample of the first or the second variable. What it returns is empty.
    [[nodiscard]] virtual Sender taker(int which, const AnyRemap& remap) = 0;
    virtual void fold(double weight, bool is_first) = 0;
    virtual PendingRecord send() = 0;
    /// Four records: the weights, the two means and the covariance.
    [[nodiscard]] virtual std::vector<double> values() const = 0;
    virtual void set_values(std::span<const double> values) = 0;
  };

  virtual ~OutputField() = default;
  [[nodiscard]] virtual const AnyField& field() const = 0;
  [[nodiscard]] virtual Pointer zeros_like() const = 0;
  /// With `count` levels on each of this field's columns.
  [[nodiscard]] virtual Pointer zeros_on_levels(int count) const = 0;
  /// A new field of the heights of this one's points; null if it has no levels.
  [[nodiscard]] virtual Pointer heights() const = 0;
  /// This and the next two take a field of this one's shape.
  virtual void copy(const OutputField& from) const = 0;
  /// Moves this mean by `share` of the way to the sample. A share of 1 starts afresh.
  virtual void fold_mean(const OutputField& sample, double share, const MeanParts& parts) const = 0;
  /// With `has_gaps`, NaN is passed over.
  virtual void fold_extreme(const OutputField& sample, Reduction reduction, bool has_gaps) const = 0;
  /// For fields with this one's levels, at the places of that remap.
  [[nodiscard]] virtual std::unique_ptr<ExtremeRecord> extreme_record(const AnyRemap& remap,
                                                                      Reduction reduction,
                                                                      bool has_gaps) const = 0;
  /// Likewise. With `is_variance` it takes only the first variable.
  [[nodiscard]] virtual std::unique_ptr<CovarianceRecord> covariance_record(const AnyRemap& remap,
                                                                            bool is_variance) const = 0;
  /// For a field of heights, which must outlive it: to the levels where it, or `pressure` if that is given,
  /// has the values `targets`. Those under the ground or above the lid are NaN.
  [[nodiscard]] virtual LevelChange change_to(std::span<const double> targets, const PressureSource* pressure,
                                              Extrapolation extrapolation) const = 0;
  [[nodiscard]] virtual AnyRemap remap_to(const meltemi::impl::TargetPoints& places,
                                          Remapping remapping) const = 0;
  /// For fields of this one's shape. Without a remap, values stay at their nodes.
  [[nodiscard]] virtual Sender sender(const AnyRemap& remap) const = 0;
};

/// A field, and what brings it up to date. Several variables may share the field.
struct FieldSource {
  OutputField::Pointer latest;
  std::function<void()> refresh;
};

/// What pressure levels follow. The ground and the lid are optional, and the ground's refresh serves both.
struct PressureSource {
  FieldSource centers;
  FieldSource ground;
  OutputField::Pointer lid;
};

/// Samples the averages of several variables in one call.
struct Averager {
  struct Mean {
    std::string_view short_name;
    const OutputField* mean;
    double share;
  };
  std::vector<std::string> short_names;
  std::function<bool(const OutputField&)> accepts;
  std::function<void(const std::vector<Mean>&)> update;
};

/// Refers to the field, which must outlive it.
inline Saved saved_field(std::string label, const AnyField& field) {
  const FieldShape at = field.shape();
  const auto size = [](int count) { return static_cast<std::size_t>(count); };
  return {std::move(label),
          {{"components", size(at.components)},
           {"elements", size(at.elements)},
           {"nodes", size(at.nodes)},
           {"levels", size(at.levels)}},
          at.single_precision,
          [&field] { return field.values(); },
          [&field](std::span<const double> values) { field.set_values(values); },
          at.portion(size(at.nodes) * at.levels)};
}

}  // namespace meltemi::driver::impl
