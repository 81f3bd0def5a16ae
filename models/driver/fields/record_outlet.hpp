#pragma once

#include <meltemi/core/values/accumulators.hpp>
#include <meltemi/layouts/launch/launches.hpp>
#include <meltemi/layouts/ranks/link.hpp>
#include <meltemi/layouts/storage/buffer.hpp>
#include <meltemi/layouts/storage/download.hpp>
#include <meltemi/models/driver/fields/any_field.hpp>

namespace meltemi::driver::impl {

/// Of the values that are not missing, in an order that does not matter.
struct WeightedSum {
  meltemi::impl::FixedPointSum values{}, weights{};

  void join(const WeightedSum& other) {
    values.join(other.values);
    weights.join(other.weights);
  }
};

/// Each thread takes one run of places on one level.
template <class Real, class Accumulator>
struct GatherRuns {
  static constexpr Real unit_weight = 1 << 27;
  const Real* record;
  const Real* weights;
  const int* starts;
  int runs;
  const meltemi::impl::SumScale<Real>* scales;  ///< For each level.
  Accumulator* results;

  MELTEMI_INLINE void operator()(int run, int /*row*/, int level) const {
    Accumulator result;
    for (int place = starts[run]; place < starts[run + 1]; ++place) {
      const Real value = record[std::int64_t{level} * starts[runs] + place];
      if (!Kokkos::isfinite(value)) continue;
      if constexpr (std::is_same_v<Accumulator, WeightedSum>) {
        result.values.add(static_cast<double>(weights[place]) * scales[level](value));
        result.weights.add(weights[place] * unit_weight);
      } else {
        result.add(value);
      }
    }
    results[std::int64_t{level} * runs + run] = result;
  }
};

/// Takes a record on the device to the host: as it is, or as its spatial means.
template <class Real>
class RecordOutlet {
 public:
  RecordOutlet(const Context& context, int levels, int places, const std::shared_ptr<const SpatialMean>& mean)
      : context_(context), levels_(levels), count_(std::size_t{1} * levels * places), mean_(mean) {
    using meltemi::impl::allocate, meltemi::impl::upload;
    if (!mean) {
      download_ = std::make_shared<meltemi::impl::Download>(context, "output record", count_ * sizeof(Real));
      return;
    }
    record_ = allocate("record to average", count_ * sizeof(Real));
    weights_ =
        upload<Real>("weights of a mean", std::vector<Real>(mean->weights.begin(), mean->weights.end()));
    starts_ = upload<int>("runs of a mean", mean->starts);
    scales_ = allocate("scales of a mean", levels * sizeof(meltemi::impl::SumScale<Real>));
    parts_ = allocate("parts of a mean", levels * mean->mean_of.size() * sizeof(WeightedSum));
  }

  /// Where it goes, with all places of the lowest level first.
  [[nodiscard]] Real* record() const {
    return static_cast<Real*>(mean_ ? record_.get() : download_->on_device());
  }

  /// For means, all ranks must call it, and each gets them all.
  [[nodiscard]] PendingRecord send() const {
    if (mean_) return [values = means()](const auto& /*spare*/) { return values; };
    download_->start();
    return [count = count_, download = download_](std::vector<double> spare) {
      const auto* const values = static_cast<const Real*>(download->arrived());
      spare.assign(values, values + count);
      return spare;
    };
  }

 private:
  [[nodiscard]] std::vector<double> means() const {
    using Extremes = meltemi::impl::Extremes<Real>;
    std::vector<meltemi::impl::SumScale<Real>> scales;
    for (const Extremes& of_level : gather<Extremes>(1)) scales.emplace_back(of_level);
    meltemi::impl::copy_to_device(scales_.get(), scales.data(), levels_ * sizeof(scales[0]));
    std::vector<double> values;
    for (const WeightedSum& sum : gather<WeightedSum>(mean_->count)) {
      const double weight = sum.weights.value() / GatherRuns<Real, WeightedSum>::unit_weight;
      values.push_back(scales[values.size() / mean_->count].undone(sum.values) / weight);
    }
    return values;
  }

  /// On each level, for each mean or for all together.
  template <class Accumulator>
  [[nodiscard]] std::vector<Accumulator> gather(int count) const {
    const auto runs = static_cast<int>(mean_->mean_of.size());
    std::vector<Accumulator> parts(std::size_t{1} * levels_ * runs), own(std::size_t{1} * levels_ * count);
    if (runs > 0) {
      meltemi::impl::for_each_tile<Real>(
          context_, {"spatial mean"}, {runs, 1, levels_},
          GatherRuns<Real, Accumulator>{record(), weights_.get(), starts_.get(), runs,
                                        static_cast<const meltemi::impl::SumScale<Real>*>(scales_.get()),
                                        static_cast<Accumulator*>(parts_.get())});
      context_.wait();
      meltemi::impl::copy_to_host(parts.data(), parts_.get(), parts.size() * sizeof(Accumulator));
    }
    for (std::size_t k = 0; k < parts.size(); ++k)
      own[k / runs * count + mean_->mean_of[k % runs] % count].join(parts[k]);
    return meltemi::impl::each_joined_over(context_.communicator(), own);
  }

  Context context_;
  int levels_;
  std::size_t count_;
  std::shared_ptr<const SpatialMean> mean_;
  std::shared_ptr<meltemi::impl::Download> download_;
  std::shared_ptr<void> record_, scales_, parts_;
  std::shared_ptr<const Real> weights_;
  std::shared_ptr<const int> starts_;
};

}  // namespace meltemi::driver::impl
