#include <stdexcept>
#include <utility>

#include <meltemi/models/driver/fields/probes.hpp>

namespace meltemi::driver::impl {
namespace {

class NumberProbe final : public Probe {
 public:
  NumberProbe(std::function<double()> compute, Reduction reduction)
      : compute_(std::move(compute)), reduction_(reduction) {}

  [[nodiscard]] const OutputGrid& grid() const override { return grid_; }

  void sample(std::int64_t earlier, std::int64_t weight) override {
    const double latest = compute_();
    if (earlier == 0 || reduction_ == Reduction::snapshot) {
      reduced_ = latest;
      remainder_ = 0;
    } else if (reduction_ == Reduction::average) {
      const double share = static_cast<double>(weight) / static_cast<double>(earlier + weight);
      const double step = remainder_ + share * (latest - reduced_ - remainder_);
      const double old = std::exchange(reduced_, reduced_ + step);
      remainder_ = step - (reduced_ - old);
    } else {
      reduced_ = reduction_ == Reduction::minimum ? std::min(reduced_, latest) : std::max(reduced_, latest);
    }
  }

  PendingRecord send() override {
    return [value = reduced_](const auto& /*spare*/) { return std::vector{value}; };
  }

  std::vector<Saved> partial() override {
    return {Saved::numbers("partial", {&reduced_, 1}), Saved::numbers("remainder", {&remainder_, 1})};
  }

 private:
  std::function<double()> compute_;
  Reduction reduction_;
  OutputGrid grid_;
  double reduced_ = 0;
  double remainder_ = 0;  // What rounding has dropped from a mean.
};

// What is kept at the places of a file is of no use to a run with others.
std::string label_with_shape(std::string label, const Route& route) {
  if (route.change) label += " on fixed levels";
  for (const Dimension& dimension : route.record_shape) label += " " + std::to_string(dimension.size);
  return label;
}

class CovarianceProbe final : public Probe {
 public:
  explicit CovarianceProbe(const std::vector<Followed>& variables) : route_(variables.front().route) {
    const OutputField& moved = route_.change ? *route_.moved : *variables.front().source.field.latest;
    record_ = moved.covariance_record(route_.remap, variables.size() == 1);
    for (const Followed& variable : variables) {
      snapshots_.push_back(std::make_unique<FieldProbe>(
          variable, Reduction::snapshot, false,
          record_->taker(static_cast<int>(snapshots_.size()), variable.route.remap)));
    }
  }

  [[nodiscard]] const OutputGrid& grid() const override { return route_.grid; }

  void sample(std::int64_t earlier, std::int64_t weight) override {
    std::vector<Sample> samples;
    samples.reserve(snapshots_.size());
    for (const auto& snapshot : snapshots_) samples.push_back({snapshot.get(), 0, 1});
    sample_together(samples, {});
    record_->fold(static_cast<double>(weight), earlier == 0);
  }

  PendingRecord send() override { return record_->send(); }

  std::vector<Saved> partial() override {
    std::vector<Dimension> shape = route_.record_shape;
    shape.insert(shape.begin(), {"moments", 4});
    return {{label_with_shape("moments", route_), shape, false, [this] { return record_->values(); },
             [this](std::span<const double> values) { record_->set_values(values); }, route_.record_portion}};
  }

 private:
  Route route_;
  std::unique_ptr<OutputField::CovarianceRecord> record_;
  std::vector<std::unique_ptr<FieldProbe>> snapshots_;
};

void refresh(const FieldSource& source) {
  if (source.refresh) source.refresh();
}

}  // namespace

FieldProbe::FieldProbe(Followed followed, Reduction reduction, bool is_fused, OutputField::Sender taker)
    : source_(std::move(followed.source)),
      partner_(std::move(followed.partner)),
      reduction_(reduction),
      route_(std::move(followed.route)),
      send_(std::move(taker)) {
  const OutputField& moved = route_.change ? *route_.moved : *source_.field.latest;
  if (reduction == Reduction::average) {
    mean_.emplace(reduced_shape(), follows_pressure(), is_fused && !follows_pressure());
  } else if (reduction != Reduction::snapshot && route_.turns) {
    // East is another direction at each node, so the nodes' extremes do not give those between them.
    extreme_record_ = moved.extreme_record(route_.remap, reduction, bool(route_.change));
  } else if (reduction != Reduction::snapshot) {
    extreme_ = reduced_shape().zeros_like();
  }
  if (!extreme_record_ && !send_) send_ = moved.sender(route_.remap);
  if (samples_partner() || (partner_ && route_.change && !follows_pressure())) {
    if (!*route_.spare) *route_.spare = moved.zeros_like();
    spare_ = *route_.spare;
  }
}

void FieldProbe::sample(std::int64_t earlier, std::int64_t weight) {
  sample_together(std::array{Sample{this, earlier, weight}}, {});
}

std::string FieldProbe::partner() const { return partner_ && mean_ ? partner_->short_name : ""; }

const OutputField& FieldProbe::reduced_shape() const {
  return follows_pressure() ? *route_.moved : *source_.field.latest;
}

const OutputField& FieldProbe::on_output_levels(const OutputField& field) const {
  if (!route_.change) return field;
  route_.change(field, *route_.moved);
  return *route_.moved;
}

void FieldProbe::take_partner() const {
  const FieldSource& other = partner_.value().field;
  refresh(other);
  if (route_.change) {
    route_.change(*other.latest, *spare_);
  } else {
    spare_->copy(*other.latest);
  }
}

void FieldProbe::fold(std::int64_t earlier, std::int64_t weight) {
  const OutputField& latest = *source_.field.latest;
  const bool stays = (mean_ || extreme_) && !follows_pressure();
  const OutputField& sample = stays ? latest : on_output_levels(latest);
  if (mean_) {
    mean_->add(sample, earlier, weight);
  } else if (extreme_ && earlier == 0) {
    extreme_->copy(sample);
  } else if (extreme_) {
    extreme_->fold_extreme(sample, reduction_, follows_pressure());
  } else if (extreme_record_) {
    extreme_record_->fold(route_.remap, sample, spare_.get(), earlier == 0);
  } else {
    snapshot_ = send_(sample, spare_.get());
  }
}

PendingRecord FieldProbe::send() {
  if (mean_) return send_mean();
  if (extreme_record_) return extreme_record_->send();
  if (!extreme_) return snapshot_;
  return send_(follows_pressure() ? *extreme_ : on_output_levels(*extreme_), nullptr);
}

PendingRecord FieldProbe::send_mean() {
  if (partner_ && partners_mean_ == nullptr) throw std::logic_error("A mean was not joined to its partner.");
  const OutputField& mean = mean_.value().result();
  const OutputField* const other = partner_ ? &partners_mean_->result() : nullptr;
  if (follows_pressure() || !route_.change) return send_(mean, other);
  if (other != nullptr) route_.change(*other, *spare_);
  return send_(on_output_levels(mean), spare_.get());
}

std::vector<Saved> FieldProbe::partial() {
  if (mean_) return mean_->partial();
  if (extreme_) return {saved_field("partial", extreme_->field())};
  return {{label_with_shape("extremes", route_), route_.record_shape,
           source_.field.latest->field().shape().single_precision,
           [this] { return extreme_record_->values(); },
           [this](std::span<const double> values) { extreme_record_->set_values(values); },
           route_.record_portion}};
}

Saved FieldProbe::partial_of_format_1() {
  if (!extreme_record_) return saved_field("partial", (mean_ ? mean_->result() : *extreme_).field());
  Saved item = saved_field("partial", reduced_shape().field());
  item.set = [this](std::span<const double> values) {
    const OutputField::Pointer at_nodes = reduced_shape().zeros_like();
    at_nodes->field().set_values(values);
    extreme_record_->fold(route_.remap_alone, follows_pressure() ? *at_nodes : on_output_levels(*at_nodes),
                          nullptr, true);
  };
  return item;
}

std::vector<double> FieldProbe::shortfall_of_format_1() {
  if (!follows_pressure()) return {};
  route_.change_to_nearest(*source_.field.latest, *route_.moved);
  const std::vector<double> nearest = route_.moved->field().values();
  std::vector<double> values = on_output_levels(*source_.field.latest).field().values();
  for (std::size_t k = 0; k < values.size(); ++k) values[k] -= nearest[k];
  return values;
}

void sample_together(std::span<const Sample> samples, std::span<const Averager> averagers) {
  struct Due {
    FieldProbe* probe;
    std::int64_t earlier;
    std::int64_t weight;
    [[nodiscard]] const std::string& name() const { return probe->source_.short_name; }
  };
  std::vector<Due> fields;
  for (const auto& [probe, earlier, weight] : samples) {
    if (auto* const field = dynamic_cast<FieldProbe*>(probe)) {
      fields.push_back({field, earlier, weight});
    } else {
      probe->sample(earlier, weight);
    }
  }

  for (const Averager& averager : averagers) {
    // A variable with averages over several periods needs a call for each.
    while (true) {
      std::vector<Averager::Mean> means;
      std::erase_if(fields, [&](const Due& due) {
        std::optional<FieldMean>& mean = due.probe->mean_;
        if (!mean || due.probe->follows_pressure() ||
            std::ranges::count(averager.short_names, due.name()) == 0 ||
            std::ranges::count(means, due.name(), &Averager::Mean::short_name) > 0)
          return false;
        means.push_back(mean->add_by_model(due.name(), due.earlier, due.weight));
        return true;
      });
      if (means.empty()) break;
      averager.update(means);
    }
  }

  // The pressure comes first, since finding it may use the field that the variables share.
  for (const Due& due : fields) {
    if (!due.probe->follows_pressure()) continue;
    refresh(due.probe->route_.pressure->centers);
    refresh(due.probe->route_.pressure->ground);
    break;
  }
  std::ranges::stable_sort(fields, {}, &Due::name);
  std::string_view fresh;
  for (const Due& due : fields) {
    FieldProbe& probe = *due.probe;
    if (probe.samples_partner()) probe.take_partner();
    if (probe.samples_partner() || due.name() != fresh) refresh(probe.source_.field);
    fresh = due.name();
    probe.fold(due.earlier, due.weight);
  }
}

std::unique_ptr<Probe> covariance_probe(const std::vector<Followed>& variables) {
  return std::make_unique<CovarianceProbe>(variables);
}

std::unique_ptr<Probe> number_probe(std::function<double()> compute, Reduction reduction) {
  return std::make_unique<NumberProbe>(std::move(compute), reduction);
}

}  // namespace meltemi::driver::impl
