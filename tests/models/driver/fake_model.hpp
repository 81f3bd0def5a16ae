#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include <meltemi/models/driver/interface/runnable.hpp>

namespace meltemi::test {

/// Every variable is `scale` times the count of steps taken, plus the index of the point.
class FakeModel final : public driver::impl::Runnable {
 public:
  driver::impl::ModelFacts given{.description = "A fake model",
                                 .backend = "Fake",
                                 .points = 24,
                                 .totals = {{"mass", 250}, {"energy", 100}}};
  double scale = 1;
  double leak = 0;  ///< Of mass, in each step.
  std::optional<std::int64_t> blows_up_at;
  std::function<void()> after_step = [] {};
  std::function<void()> before_arrival = [] {};  ///< Of each record, on the writer's thread.

  std::int64_t steps = 0;
  std::vector<double> state = {0};  ///< Only checkpoints use it.
  int waits = 0;
  driver::Duration last_time{};

  [[nodiscard]] driver::impl::ModelFacts facts() const override { return given; }
  [[nodiscard]] std::vector<double> ground() const override { return {}; }
  void step(driver::Duration time, driver::Duration /*dt*/) override {
    last_time = time;
    ++steps;
    after_step();
  }
  void wait() override { ++waits; }
  std::unique_ptr<driver::impl::Probe> probe(const std::string& short_name, driver::impl::Reduction reduction,
                                             const driver::impl::OutputLayout& places) override {
    return std::make_unique<Probe>(*this, reduction,
                                   short_name == "massa" ? driver::impl::OutputGrid{} : grid(places));
  }
  std::unique_ptr<driver::impl::Probe> covariance(
      const std::array<std::string, 2>& /*short_names*/,
      const std::array<driver::impl::OutputLayout, 2>& /*places*/) override {
    throw std::logic_error("This model has no covariances.");
  }
  void sample(std::span<const driver::impl::Sample> samples) override {
    for (const auto& [probe, earlier, weight] : samples) probe->sample(earlier, weight);
  }
  void restored() override {}
  std::vector<double> budget() override { return {4 * (1 - leak * static_cast<double>(steps)), -2}; }
  std::uint64_t state_hash() override { return static_cast<std::uint64_t>(steps); }
  std::optional<std::string> find_blow_up() override {
    if (blows_up_at && steps >= *blows_up_at) return "density is NaN on level 3";
    return std::nullopt;
  }
  std::vector<driver::impl::Saved> saved() override { return {driver::impl::Saved::numbers("state", state)}; }
  void start_profile() override { profiled_from_ = steps; }
  std::string profile_report() override { return "profiled from step " + std::to_string(profiled_from_); }

 private:
  class Probe final : public driver::impl::Probe {
   public:
    Probe(const FakeModel& model, driver::impl::Reduction reduction, driver::impl::OutputGrid grid)
        : model_(model), reduction_(reduction), grid_(std::move(grid)) {}
    [[nodiscard]] const driver::impl::OutputGrid& grid() const override { return grid_; }
    void sample(std::int64_t earlier, std::int64_t weight) override {
      const double value = model_.scale * static_cast<double>(model_.steps);
      auto& [least, most, sum, total] = kept_;
      if (earlier == 0) kept_ = {value, value, 0, 0};
      kept_ = {std::min(least, value), std::max(most, value), sum + value * static_cast<double>(weight),
               total + static_cast<double>(weight)};
    }
    std::vector<driver::impl::Saved> partial() override {
      return {driver::impl::Saved::numbers("partial", kept_)};
    }
    driver::impl::PendingRecord send() override {
      const auto [least, most, sum, total] = kept_;
      double first = reduction_ == driver::impl::Reduction::minimum ? least : most;
      if (reduction_ == driver::impl::Reduction::average) first = sum / total;
      std::size_t size = 1;
      for (const auto& dimension : grid_.dimensions) size *= dimension.size;
      std::vector<double> values(size);
      std::iota(values.begin(), values.end(), first);
      return [this, values](const auto& /*spare*/) {
        model_.before_arrival();
        return values;
      };
    }

   private:
    const FakeModel& model_;
    driver::impl::Reduction reduction_;
    driver::impl::OutputGrid grid_;
    std::array<double, 4> kept_{};
  };

  static driver::impl::OutputGrid grid(const driver::impl::OutputLayout& places) {
    const driver::impl::Coordinate z{{"z", "Height", "height", "m"}, "z", "Z", {100, 900}};
    const driver::Variable lat{"lat", "Latitude", "latitude", "degrees_north"};
    const driver::Variable lon{"lon", "Longitude", "longitude", "degrees_east"};
    if (places.native) {
      return {{{"z", 2}, {"node", 3}}, {z, {lat, "node", "Y", {-30, 0, 30}}, {lon, "node", "X", {0, 90, 0}}}};
    }
    const auto points = places.points.value_or(std::array{4, 3, 2});
    const auto longitudes = from_end_to_end(180, points[0]);
    const auto latitudes = from_end_to_end(90, points[1]);
    return {{{"z", 2}, {"lat", latitudes.size()}, {"lon", longitudes.size()}},
            {z, {lat, "lat", "Y", latitudes}, {lon, "lon", "X", longitudes}}};
  }

  static std::vector<double> from_end_to_end(double end, int count) {
    std::vector<double> values;
    for (int i = 0; i < count; ++i) values.push_back(end * (2.0 * i / (count - 1) - 1));
    return values;
  }

  std::int64_t profiled_from_ = -1;
};

}  // namespace meltemi::test
