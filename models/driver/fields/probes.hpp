#pragma once

#include <meltemi/models/driver/fields/field_mean.hpp>
#include <meltemi/models/driver/fields/routes.hpp>

namespace meltemi::driver::impl {

/// A variable, and where its values are.
struct NamedSource {
  std::string short_name;
  FieldSource field;
};

/// A variable, and its way to a file.
struct Followed {
  NamedSource source;
  std::optional<NamedSource> partner;  ///< The other component, if the route takes two.
  Route route;
};

/// Follows a field. Its reduction accumulates on the device, and but for the extremes of a vector's
/// component, at the model's own nodes.
class FieldProbe final : public Probe {
 public:
  /// `is_fused` says that an averager knows it. Snapshots go to `taker`, if there is one.
  FieldProbe(Followed followed, Reduction reduction, bool is_fused, OutputField::Sender taker = {});

  [[nodiscard]] const OutputGrid& grid() const override { return route_.grid; }
  void sample(std::int64_t earlier, std::int64_t weight) override;
  PendingRecord send() override;
  std::vector<Saved> partial() override;
  Saved partial_of_format_1() override;
  std::vector<double> shortfall_of_format_1() override;
  [[nodiscard]] std::string partner() const override;
  void join(Probe& partner) override { partners_mean_ = &dynamic_cast<FieldProbe&>(partner).mean_.value(); }

 private:
  friend void sample_together(std::span<const Sample> samples, std::span<const Averager> averagers);
  /// Pressure levels move, so each sample is taken to them. Heights do not, so the result alone is.
  [[nodiscard]] bool follows_pressure() const { return route_.pressure != nullptr; }
  /// A field of the shape in which samples are reduced at the nodes.
  [[nodiscard]] const OutputField& reduced_shape() const;
  [[nodiscard]] bool samples_partner() const { return partner_ && !mean_; }
  /// Copies the partner aside, since the source may share its field.
  void take_partner() const;
  /// Takes in the source, which is up to date.
  void fold(std::int64_t earlier, std::int64_t weight);
  [[nodiscard]] const OutputField& on_output_levels(const OutputField& field) const;
  PendingRecord send_mean();

  NamedSource source_;
  std::optional<NamedSource> partner_;
  Reduction reduction_;
  Route route_;
  OutputField::Pointer spare_;  // For the partner, on the levels of the file.
  // A reduction has one of these three.
  std::optional<FieldMean> mean_;
  OutputField::Pointer extreme_;
  std::unique_ptr<OutputField::ExtremeRecord> extreme_record_;
  FieldMean* partners_mean_ = nullptr;
  OutputField::Sender send_;
  PendingRecord snapshot_;
};

/// Leaves to the averagers what they can do, and refreshes each other variable once.
void sample_together(std::span<const Sample> samples, std::span<const Averager> averagers);

/// Of two variables, or the variance of one. It is taken at the places of the file, so it is that of their
/// snapshots.
std::unique_ptr<Probe> covariance_probe(const std::vector<Followed>& variables);

std::unique_ptr<Probe> number_probe(std::function<double()> compute, Reduction reduction);

}  // namespace meltemi::driver::impl
