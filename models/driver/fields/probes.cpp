#include <utility>

#include <meltemi/models/driver/fields/probes.hpp>

namespace meltemi::driver::impl {
namespace {

class FieldProbe final : public Probe {
 public:
  FieldProbe(FieldSource source, Reduction reduction, OutputGrid grid, OutputField::AnyRemap remap)
      : source_(std::move(source)), reduction_(reduction), grid_(std::move(grid)), remap_(std::move(remap)) {
    if (reduction != Reduction::snapshot) reduced_ = source_.latest->zeros_like();
  }

  [[nodiscard]] const OutputGrid& grid() const override { return grid_; }

  void sample(std::int64_t earlier) override {
    if (source_.refresh) source_.refresh();
    if (reduced_) {
      reduced_->fold(*source_.latest, reduction_, earlier);
    } else {
      snapshot_ = to_host(*source_.latest);
    }
  }

  std::vector<double> take() override { return reduced_ ? to_host(*reduced_) : std::exchange(snapshot_, {}); }

  Saved partial() override { return saved_field("", reduced_->field()); }

 private:
  [[nodiscard]] std::vector<double> to_host(const OutputField& numbers) const {
    if (remap_) return numbers.remapped(remap_);
    const std::vector<double> by_column = numbers.field().values();
    const std::size_t levels = numbers.field().placement().levels;
    const std::size_t columns = by_column.size() / levels;
    std::vector<double> by_level(by_column.size());
    for (std::size_t column = 0; column < columns; ++column) {
      for (std::size_t v = 0; v < levels; ++v)
        by_level[v * columns + column] = by_column[column * levels + v];
    }
    return by_level;
  }

  FieldSource source_;
  Reduction reduction_;
  OutputGrid grid_;
  OutputField::AnyRemap remap_;
  std::shared_ptr<const OutputField> reduced_;
  std::vector<double> snapshot_;
};

class NumberProbe final : public Probe {
 public:
  NumberProbe(std::function<double()> compute, Reduction reduction)
      : compute_(std::move(compute)), reduction_(reduction) {}

  [[nodiscard]] const OutputGrid& grid() const override { return grid_; }

  void sample(std::int64_t earlier) override {
    const double latest = compute_();
    if (earlier == 0 || reduction_ == Reduction::snapshot) {
      reduced_ = latest;
    } else if (reduction_ == Reduction::average) {
      reduced_ += (latest - reduced_) / static_cast<double>(earlier + 1);
    } else {
      reduced_ = reduction_ == Reduction::minimum ? std::min(reduced_, latest) : std::max(reduced_, latest);
    }
  }

  std::vector<double> take() override { return {reduced_}; }

  Saved partial() override { return Saved::numbers("", {&reduced_, 1}); }

 private:
  std::function<double()> compute_;
  Reduction reduction_;
  OutputGrid grid_;
  double reduced_ = 0;
};

}  // namespace

std::unique_ptr<Probe> field_probe(FieldSource source, Reduction reduction, OutputGrid grid,
                                   OutputField::AnyRemap remap) {
  return std::make_unique<FieldProbe>(std::move(source), reduction, std::move(grid), std::move(remap));
}

std::unique_ptr<Probe> number_probe(std::function<double()> compute, Reduction reduction) {
  return std::make_unique<NumberProbe>(std::move(compute), reduction);
}

}  // namespace meltemi::driver::impl
