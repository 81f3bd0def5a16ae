#pragma once

#include <meltemi/core/fields/field.hpp>
#include <meltemi/models/driver/fields/any_field.hpp>

namespace meltemi::driver::impl {

/// The part of an OutputField that depends on its precision alone, and so is compiled once.
template <class Real>
class DeviceField : public OutputField {
 public:
  /// The derived class keeps the field alive.
  template <class Space>
  explicit DeviceField(const Field<Real, Space>& field)
      : context_(field.space().grid().context()),
        extents_(field.array().extents()),
        total_elements_(data_of(field.space().grid()).total_elements),
        numbers_(field.array().strided()) {
    if constexpr (Space::has_nodes) surface_ = field.space().grid().surface().grid();
  }

  [[nodiscard]] Pointer zeros_on_levels(int count) const final;
  void copy(const OutputField& from) const final;
  void fold_mean(const OutputField& sample, double share, const MeanParts& parts) const final;
  void fold_extreme(const OutputField& sample, Reduction reduction, bool has_gaps) const final;
  [[nodiscard]] std::unique_ptr<ExtremeRecord> extreme_record(const AnyRemap& remap, Reduction reduction,
                                                              bool has_gaps) const final;
  [[nodiscard]] std::unique_ptr<CovarianceRecord> covariance_record(const AnyRemap& remap,
                                                                    bool is_variance) const final;
  [[nodiscard]] LevelChange change_to(std::span<const double> targets, const PressureSource* pressure,
                                      Extrapolation extrapolation) const final;
  [[nodiscard]] AnyRemap remap_to(const meltemi::impl::TargetPoints& places, Remapping remapping) const final;
  [[nodiscard]] Sender sender(const AnyRemap& remap) const final;

 private:
  class Extremes;
  class Covariances;
  /// What the weights of an AnyRemap are.
  using Interpolator =
      std::function<void(Real* record, const OutputField& field, const OutputField* partner)>;

  template <class Kernel>
  void at_each_point(const char* label, const Kernel& kernel) const;
  /// This rank's, on each level of a record.
  [[nodiscard]] int places_of(const AnyRemap& remap) const;
  void write_record(Real* record, const AnyRemap& remap, const OutputField* partner) const;
  static const DeviceField& of(const OutputField& field) { return static_cast<const DeviceField&>(field); }

  Context context_;
  Extents extents_;
  int total_elements_;
  Strided<Real> numbers_;
  std::optional<HorizontalGrid<Real>> surface_;  // None for independent columns.
};

extern template class DeviceField<float>;
extern template class DeviceField<double>;

}  // namespace meltemi::driver::impl
