#pragma once

#include <meltemi/models/driver/fields/routes.hpp>

namespace meltemi::driver::impl {

/// Follows a field. Its reduction accumulates on the device, at the model's own nodes.
class FieldProbe final : public Probe {
 public:
  FieldProbe(std::string short_name, FieldSource source, Reduction reduction, Route route);

  [[nodiscard]] const OutputGrid& grid() const override { return route_.grid; }
  void sample(std::int64_t earlier) override;
  PendingRecord send() override;
  Saved partial() override { return saved_field("", reduced_->field()); }

 private:
  friend void sample_together(std::span<const Sample> samples, std::span<const Averager> averagers);
  /// Takes in the source, which is up to date.
  void fold(std::int64_t earlier);
  [[nodiscard]] const OutputField& on_output_levels(const OutputField& field) const;

  std::string short_name_;
  FieldSource source_;
  Reduction reduction_;
  Route route_;
  OutputField::Pointer reduced_;
  OutputField::Sender send_;
  PendingRecord snapshot_;
};

/// Leaves to the averagers what they can do, and refreshes each other variable once.
void sample_together(std::span<const Sample> samples, std::span<const Averager> averagers);

std::unique_ptr<Probe> number_probe(std::function<double()> compute, Reduction reduction);

}  // namespace meltemi::driver::impl
