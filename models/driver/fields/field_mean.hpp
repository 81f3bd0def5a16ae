#pragma once

#include <meltemi/models/driver/fields/any_field.hpp>

namespace meltemi::driver::impl {

/// The weighted mean of a field's samples. It keeps what rounding drops, so its error does not grow with
/// their count. Weights are as in Probe::sample().
class FieldMean {
 public:
  /// With `has_gaps`, each point counts only the samples in which it is not NaN.
  FieldMean(const OutputField& like, bool has_gaps, bool in_blocks)
      : mean_(like.zeros_like()),
        parts_{like.zeros_like(), has_gaps ? like.zeros_like() : nullptr,
               has_gaps ? like.zeros_like() : nullptr},
        block_(in_blocks ? like.zeros_like() : nullptr) {}

  void add(const OutputField& sample, std::int64_t earlier, std::int64_t weight) {
    if (earlier == 0) weights_ = {};
    close_block();
    fold(sample, static_cast<double>(weight));
  }

  /// Leaves a sample to the model's own kernel. That has one plain field, which so holds only a few.
  Averager::Mean add_by_model(std::string_view short_name, std::int64_t earlier, std::int64_t weight) {
    if (earlier == 0) weights_ = {};
    if (weights_.block_samples == block_length) close_block();
    ++weights_.block_samples;
    weights_.block += static_cast<double>(weight);
    return {short_name, block_.get(), static_cast<double>(weight) / weights_.block};
  }

  /// Ends the block, so call it only at the end of a period.
  const OutputField& result() {
    close_block();
    return *mean_;
  }

  /// As Probe::partial().
  std::vector<Saved> partial() {
    std::vector<Saved> items = {
        {"weights",
         {{"numbers", 3}},
         false,
         [this] { return std::vector{weights_.folded, weights_.block, weights_.block_samples}; },
         [this](std::span<const double> values) {
           weights_ = {values[0], values[1], values[2]};
           if (weights_.block > 0 && !block_) block_ = mean_->zeros_like();
         }}};
    if (weights_.block > 0) items.push_back(saved_field("block", block_->field()));
    if (weights_.folded == 0) return items;
    for (const auto& [label, part] : {std::pair{"partial", mean_},
                                      {"remainder", parts_.remainder},
                                      {"coverage", parts_.coverage},
                                      {"coverage remainder", parts_.coverage_remainder}}) {
      if (part) items.push_back(saved_field(label, part->field()));
    }
    return items;
  }

 private:
  // Rounding costs a block at most a quarter of this many last bits. Closing one reads and writes 5 fields.
  static constexpr double block_length = 8;

  struct Weights {
    double folded = 0;
    double block = 0;
    double block_samples = 0;
  };

  void fold(const OutputField& sample, double weight) {
    weights_.folded += weight;
    mean_->fold_mean(sample, weight / weights_.folded, parts_);
  }
  void close_block() {
    if (weights_.block > 0) fold(*block_, weights_.block);
    weights_ = {.folded = weights_.folded};
  }

  OutputField::Pointer mean_;
  OutputField::MeanParts parts_;
  OutputField::Pointer block_;
  Weights weights_;
};

}  // namespace meltemi::driver::impl
