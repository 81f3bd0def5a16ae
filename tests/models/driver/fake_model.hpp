#pragma once

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include <meltemi/models/driver/model.hpp>

namespace meltemi::test {

/// Every variable is `scale` times the count of steps taken, plus the index of the point.
class FakeModel final : public driver::Model {
 public:
  driver::ModelFacts given{.description = "A fake model",
                           .backend = "Fake",
                           .points = 24,
                           .variables = {{"ta", "Air temperature", "air_temperature", "K"},
                                         {"ts", "Surface temperature", "surface_temperature", "K"},
                                         {"massa", "Total mass", "", "kg"}},
                           .default_averages = {"ta"}};
  double scale = 1;
  double leak = 0;  ///< Of mass, in each step.
  std::optional<std::int64_t> blows_up_at;
  std::function<void()> after_step = [] {};

  std::int64_t steps = 0;
  int waits = 0;
  driver::Duration last_time{};

  [[nodiscard]] driver::ModelFacts facts() const override { return given; }
  void step(driver::Duration time) override {
    last_time = time;
    ++steps;
    after_step();
  }
  void wait() override { ++waits; }
  std::unique_ptr<driver::Probe> probe(const std::string& short_name, driver::Reduction reduction,
                                       const driver::OutputPlaces& places) override {
    return std::make_unique<Probe>(*this, reduction,
                                   short_name == "massa" ? driver::OutputGrid{} : grid(places));
  }
  driver::Budget budget() override {
    return {.mass = 4 * (1 - leak * static_cast<double>(steps)), .energy = -2};
  }
  std::uint64_t state_hash() override { return static_cast<std::uint64_t>(steps); }
  std::optional<std::string> find_blow_up() override {
    if (blows_up_at && steps >= *blows_up_at) return "density is NaN on level 3";
    return std::nullopt;
  }
  void start_profile() override { profiled_from_ = steps; }
  std::string profile_report() override { return "profiled from step " + std::to_string(profiled_from_); }

 private:
  class Probe final : public driver::Probe {
   public:
    Probe(const FakeModel& model, driver::Reduction reduction, driver::OutputGrid grid)
        : model_(model), reduction_(reduction), grid_(std::move(grid)) {}
    [[nodiscard]] const driver::OutputGrid& grid() const override { return grid_; }
    void sample() override { samples_.push_back(model_.scale * static_cast<double>(model_.steps)); }
    std::vector<double> take() override {
      const auto samples = std::exchange(samples_, {});
      double first = samples.at(samples.size() - 1);
      if (reduction_ == driver::Reduction::minimum) first = std::ranges::min(samples);
      if (reduction_ == driver::Reduction::maximum) first = std::ranges::max(samples);
      if (reduction_ == driver::Reduction::average) {
        first = std::accumulate(samples.begin(), samples.end(), 0.0) / static_cast<double>(samples.size());
      }
      std::size_t size = 1;
      for (const auto& dimension : grid_.dimensions) size *= dimension.size;
      std::vector<double> values(size);
      std::iota(values.begin(), values.end(), first);
      return values;
    }

   private:
    const FakeModel& model_;
    driver::Reduction reduction_;
    driver::OutputGrid grid_;
    std::vector<double> samples_;
  };

  static driver::OutputGrid grid(const driver::OutputPlaces& places) {
    const driver::Coordinate z{{"z", "Height", "height", "m"}, "z", "Z", {100, 900}};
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
