#include <utility>

#include <meltemi/models/driver/fields/probes.hpp>

namespace meltemi::driver::impl {
namespace {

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

  PendingRecord send() override {
    return [value = reduced_] { return std::vector{value}; };
  }

  Saved partial() override { return Saved::numbers("", {&reduced_, 1}); }

 private:
  std::function<double()> compute_;
  Reduction reduction_;
  OutputGrid grid_;
  double reduced_ = 0;
};

}  // namespace

FieldProbe::FieldProbe(std::string short_name, FieldSource source, Reduction reduction, Route route)
    : short_name_(std::move(short_name)),
      source_(std::move(source)),
      reduction_(reduction),
      route_(std::move(route)) {
  const OutputField& moved = route_.change ? *route_.moved : *source_.latest;
  if (reduction != Reduction::snapshot)
    reduced_ = (route_.pressure != nullptr ? moved : *source_.latest).zeros_like();
  send_ = moved.sender(route_.remap);
}

void FieldProbe::sample(std::int64_t earlier) { sample_together(std::array{Sample{this, earlier}}, {}); }

const OutputField& FieldProbe::on_output_levels(const OutputField& field) const {
  if (!route_.change) return field;
  route_.change(field, *route_.moved);
  return *route_.moved;
}

// Pressure levels move, so each sample is taken to them. Heights do not, so the result alone is.
void FieldProbe::fold(std::int64_t earlier) {
  const OutputField& latest = *source_.latest;
  if (reduced_) {
    reduced_->fold(route_.pressure != nullptr ? on_output_levels(latest) : latest, reduction_, earlier);
  } else {
    snapshot_ = send_(on_output_levels(latest));
  }
}

PendingRecord FieldProbe::send() {
  if (!reduced_) return snapshot_;
  return send_(route_.pressure != nullptr ? *reduced_ : on_output_levels(*reduced_));
}

void sample_together(std::span<const Sample> samples, std::span<const Averager> averagers) {
  std::vector<std::pair<FieldProbe*, std::int64_t>> fields;
  for (const auto& [probe, earlier] : samples) {
    if (auto* const field = dynamic_cast<FieldProbe*>(probe)) {
      fields.emplace_back(field, earlier);
    } else {
      probe->sample(earlier);
    }
  }

  for (const Averager& averager : averagers) {
    // A variable with averages over several periods needs a call for each.
    while (true) {
      std::vector<Averager::Mean> means;
      std::erase_if(fields, [&](const auto& entry) {
        const FieldProbe& probe = *entry.first;
        const bool joins = probe.reduction_ == Reduction::average && probe.route_.pressure == nullptr &&
                           std::ranges::count(averager.short_names, probe.short_name_) > 0 &&
                           std::ranges::count(means, probe.short_name_, &Averager::Mean::short_name) == 0;
        if (joins)
          means.push_back(
              {probe.short_name_, probe.reduced_.get(), 1.0 / static_cast<double>(entry.second + 1)});
        return joins;
      });
      if (means.empty()) break;
      averager.update(means);
    }
  }

  // The pressure comes first, since finding it may use the field that the variables share.
  for (const auto& [probe, earlier] : fields) {
    if (probe->route_.pressure == nullptr) continue;
    if (probe->route_.pressure->refresh) probe->route_.pressure->refresh();
    break;
  }
  std::ranges::stable_sort(fields, {},
                           [](const auto& entry) -> const std::string& { return entry.first->short_name_; });
  std::string_view fresh;
  for (const auto& [probe, earlier] : fields) {
    if (probe->short_name_ != fresh && probe->source_.refresh) probe->source_.refresh();
    fresh = probe->short_name_;
    probe->fold(earlier);
  }
}

std::unique_ptr<Probe> number_probe(std::function<double()> compute, Reduction reduction) {
  return std::make_unique<NumberProbe>(std::move(compute), reduction);
}

}  // namespace meltemi::driver::impl
