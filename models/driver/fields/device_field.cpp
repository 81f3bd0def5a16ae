#include <meltemi/layouts/launch/launches.hpp>
#include <meltemi/layouts/storage/buffer.hpp>
#include <meltemi/models/driver/fields/fold_kernels.hpp>
#include <meltemi/models/driver/fields/record_outlet.hpp>
#include <meltemi/models/driver/fields/typed_field.hpp>
#include <meltemi/operators/remap/remap.hpp>
#include <meltemi/operators/remap/vector_remap.hpp>

namespace meltemi::driver::impl {
namespace {

using meltemi::impl::for_each_tile;

template <class Space>
OutputField::Pointer zeros_on(const Space& space) {
  return std::make_shared<TypedOutputField<Space>>(make_field(space, "diagnostic on other levels"));
}

template <class Real>
Extreme<Real> extreme_of(Reduction reduction, bool is_first, bool has_gaps) {
  return {Real(reduction == Reduction::maximum ? 1 : -1), is_first, has_gaps};
}

}  // namespace

template <class Real>
class DeviceField<Real>::Extremes final : public OutputField::ExtremeRecord {
 public:
  Extremes(const Context& context, int levels, int places, const AnyRemap& remap,
           const Extreme<Real>& extreme)
      : context_(context),
        levels_(levels),
        places_(places),
        count_(std::size_t{1} * levels * places),
        extreme_(extreme),
        kept_(meltemi::impl::allocate("extremes", count_ * sizeof(Real))),
        sample_(meltemi::impl::allocate("sample of extremes", count_ * sizeof(Real))),
        outlet_(context, levels, places, remap.mean) {}

  void fold(const OutputField::AnyRemap& remap, const OutputField& field, const OutputField* partner,
            bool is_first) override {
    of(field).write_record(static_cast<Real*>(sample_.get()), remap, partner);
    fold_into(kept_.get(), sample_.get(), is_first);
  }

  PendingRecord send() override {
    fold_into(outlet_.record(), kept_.get(), true);
    return outlet_.send();
  }

  [[nodiscard]] std::vector<double> values() const override {
    std::vector<Real> values(count_);
    context_.wait();
    meltemi::impl::copy_to_host(values.data(), kept_.get(), count_ * sizeof(Real));
    return {values.begin(), values.end()};
  }

  void set_values(std::span<const double> values) override {
    const std::vector<Real> rounded(values.begin(), values.end());
    context_.wait();
    meltemi::impl::copy_to_device(kept_.get(), rounded.data(), count_ * sizeof(Real));
  }

 private:
  void fold_into(void* kept, const void* sample, bool is_first) const {
    if (count_ == 0) return;
    for_each_tile<Real>(context_, {"extremes of a record"}, {places_, 1, levels_},
                        FoldExtremeRecord<Real>{static_cast<Real*>(kept),
                                                static_cast<const Real*>(sample),
                                                places_,
                                                {extreme_.sign, is_first, extreme_.has_gaps}});
  }

  Context context_;
  int levels_;
  int places_;
  std::size_t count_;
  Extreme<Real> extreme_;
  std::shared_ptr<void> kept_;
  std::shared_ptr<void> sample_;
  RecordOutlet<Real> outlet_;
};

template <class Real>
class DeviceField<Real>::Covariances final : public OutputField::CovarianceRecord {
 public:
  Covariances(const Context& context, int levels, int places, const AnyRemap& remap, bool is_variance)
      : context_(context),
        levels_(levels),
        places_(places),
        count_(std::int64_t{levels} * places),
        kept_(meltemi::impl::allocate("covariance", 4 * count_ * sizeof(double))),
        outlet_(context, levels, places, remap.mean) {
    samples_[0] = meltemi::impl::allocate("sample of a covariance", count_ * sizeof(Real));
    samples_[1] =
        is_variance ? samples_[0] : meltemi::impl::allocate("sample of a covariance", count_ * sizeof(Real));
  }

  Sender taker(int which, const AnyRemap& remap) override {
    return [remap, record = sample(which)](const OutputField& field, const OutputField* partner) {
      of(field).write_record(record, remap, partner);
      return PendingRecord();
    };
  }

  void fold(double weight, bool is_first) override {
    launch(FoldCovariance<Real>{kept(), sample(0), sample(1), places_, count_, weight, is_first});
  }

  PendingRecord send() override {
    launch(CovarianceToRecord<Real>{outlet_.record(), kept(), places_, count_});
    return outlet_.send();
  }

  [[nodiscard]] std::vector<double> values() const override {
    std::vector<double> values(4 * count_);
    context_.wait();
    meltemi::impl::copy_to_host(values.data(), kept(), values.size() * sizeof(double));
    return values;
  }

  void set_values(std::span<const double> values) override {
    context_.wait();
    meltemi::impl::copy_to_device(kept(), values.data(), values.size_bytes());
  }

 private:
  [[nodiscard]] double* kept() const { return static_cast<double*>(kept_.get()); }
  [[nodiscard]] Real* sample(int which) const { return static_cast<Real*>(samples_[which].get()); }
  template <class Kernel>
  void launch(const Kernel& kernel) const {
    if (count_ > 0) for_each_tile<Real>(context_, {"covariance"}, {places_, 1, levels_}, kernel);
  }

  Context context_;
  int levels_;
  int places_;
  std::int64_t count_;
  std::shared_ptr<void> kept_;
  std::array<std::shared_ptr<void>, 2> samples_;
  RecordOutlet<Real> outlet_;
};

template <class Real>
template <class Kernel>
void DeviceField<Real>::at_each_point(const char* label, const Kernel& kernel) const {
  for_each_tile<Real>(context_, {label}, {extents_.levels, extents_.nodes, extents_.elements}, kernel);
}

template <class Real>
OutputField::Pointer DeviceField<Real>::zeros_on_levels(int count) const {
  const Levels levels = Levels::uniform(count, count);
  return surface_ ? zeros_on(ExtrudedGrid<Real>(*surface_, levels).centers())
                  : zeros_on(ColumnGrid<Real>(context_, levels, total_elements_).centers());
}

template <class Real>
void DeviceField<Real>::copy(const OutputField& from) const {
  at_each_point("copy a diagnostic", FoldExtreme<Real>{numbers_, of(from).numbers_, {1, true, false}});
}

template <class Real>
void DeviceField<Real>::fold_mean(const OutputField& sample, double share, const MeanParts& parts) const {
  const FoldMean<Real> plain{numbers_, of(*parts.remainder).numbers_, of(sample).numbers_,
                             static_cast<Real>(share), share == 1};
  if (!parts.coverage) return at_each_point("mean of a diagnostic", plain);
  at_each_point("mean of a diagnostic", FoldMeanWithGaps<Real>{plain, of(*parts.coverage).numbers_,
                                                               of(*parts.coverage_remainder).numbers_});
}

template <class Real>
void DeviceField<Real>::fold_extreme(const OutputField& sample, Reduction reduction, bool has_gaps) const {
  at_each_point("extreme of a diagnostic", FoldExtreme<Real>{numbers_, of(sample).numbers_,
                                                             extreme_of<Real>(reduction, false, has_gaps)});
}

template <class Real>
std::unique_ptr<OutputField::ExtremeRecord> DeviceField<Real>::extreme_record(const AnyRemap& remap,
                                                                              Reduction reduction,
                                                                              bool has_gaps) const {
  return std::make_unique<Extremes>(context_, extents_.levels, places_of(remap), remap,
                                    extreme_of<Real>(reduction, false, has_gaps));
}

template <class Real>
std::unique_ptr<OutputField::CovarianceRecord> DeviceField<Real>::covariance_record(const AnyRemap& remap,
                                                                                    bool is_variance) const {
  return std::make_unique<Covariances>(context_, extents_.levels, places_of(remap), remap, is_variance);
}

template <class Real>
OutputField::LevelChange DeviceField<Real>::change_to(std::span<const double> targets,
                                                      const PressureSource* pressure,
                                                      Extrapolation extrapolation) const {
  const std::vector<double> faces = field().shape().faces;
  const std::vector<double> terrain = field().ground();
  std::vector<Real> heights(terrain.begin(), terrain.end());
  heights.resize(std::size_t{1} * extents_.nodes * extents_.elements, static_cast<Real>(faces.front()));
  const auto ground = meltemi::impl::upload<Real>("ground of the output", heights);
  meltemi::impl::ColumnEnds<Real> ends{.heights = numbers_,
                                       .ground = ground.get(),
                                       .lid = static_cast<Real>(faces.back()),
                                       .extrapolation = extrapolation};
  if (pressure != nullptr && pressure->lid) {
    ends.at_ground = of(*pressure->ground.latest).numbers_;
    ends.at_lid = of(*pressure->lid).numbers_;
  }
  const Strided<Real> coordinate = pressure != nullptr ? of(*pressure->centers.latest).numbers_ : numbers_;
  const meltemi::impl::LevelChange<Real> change(targets, Beyond::missing, pressure != nullptr);
  return [this, change, coordinate, ends, ground](const OutputField& from, const OutputField& to) {
    change(context_, extents_, of(to).numbers_, of(from).numbers_, coordinate, ends);
  };
}

template <class Real>
OutputField::AnyRemap DeviceField<Real>::remap_to(const meltemi::impl::TargetPoints& places,
                                                  Remapping remapping) const {
  const auto erased = [&](const Interpolator& interpolator,
                          const std::shared_ptr<const std::vector<int>>& own) {
    return AnyRemap{std::make_shared<const Interpolator>(interpolator),
                    {static_cast<std::size_t>(places.count), 0, own->size(), own}};
  };
  if (remapping == Remapping::eastward || remapping == Remapping::northward) {
    using meltemi::impl::Direction;
    const meltemi::impl::VectorPlaceChange<Real> change(
        surface_.value(), places, remapping == Remapping::eastward ? Direction::east : Direction::north);
    return erased(
        [change](Real* record, const OutputField& field, const OutputField* partner) {
          change(record, of(field).numbers_, of(*partner).numbers_, of(field).extents_.levels);
        },
        change.own_places());
  }
  const meltemi::impl::PlaceChange<Real> change(
      surface_.value(), places,
      remapping == Remapping::scalar ? Interpolation::bilinear : Interpolation::vector_component);
  return erased(
      [change](Real* record, const OutputField& field, const OutputField* /*partner*/) {
        change(record, of(field).numbers_, of(field).extents_.levels);
      },
      change.own_places());
}

template <class Real>
int DeviceField<Real>::places_of(const AnyRemap& remap) const {
  return remap.weights ? static_cast<int>(remap.portion.count) : extents_.nodes * extents_.elements;
}

template <class Real>
void DeviceField<Real>::write_record(Real* record, const AnyRemap& remap, const OutputField* partner) const {
  if (!remap.weights) return meltemi::impl::order_by_level(context_, extents_, record, numbers_);
  (*static_cast<const Interpolator*>(remap.weights.get()))(record, *this, partner);
}

template <class Real>
OutputField::Sender DeviceField<Real>::sender(const AnyRemap& remap) const {
  return [remap, outlet = RecordOutlet<Real>(context_, extents_.levels, places_of(remap), remap.mean)](
             const OutputField& field, const OutputField* partner) {
    of(field).write_record(outlet.record(), remap, partner);
    return outlet.send();
  };
}

template class DeviceField<float>;
template class DeviceField<double>;

}  // namespace meltemi::driver::impl
