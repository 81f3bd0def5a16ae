#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/interface/definition.hpp>
#include <meltemi/models/driver/interface/step_choice.hpp>
#include <meltemi/models/driver/time/calendar.hpp>
#include <meltemi/models/driver/time/period.hpp>

namespace meltemi::driver {
namespace impl {
namespace {

Duration common_measure(Duration a, Duration b) { return Duration(std::gcd(a.count(), b.count())); }

/// The longest time of which all times of output are multiples. The default diagnostics need whole hours.
Duration measure_of_output(const LayeredConfig& config) {
  Duration measure = std::chrono::hours(1);
  const auto include = [&](const Value* given) {
    if (given == nullptr) return;
    try {
      const Period period = parse_period(given->text);
      if (period.kind == Period::Kind::fixed) measure = common_measure(measure, period.length);
      if (period.kind >= Period::Kind::daily && period.kind <= Period::Kind::monthly) {
        const Date start = parse_date(config.text("start_date")) + config.duration("t_start");
        measure = common_measure(measure, start - std::chrono::floor<std::chrono::days>(start));
      }
    } catch (const InputError&) {
      return;  // The reader of the diagnostics reports it.
    }
  };
  include(&config.value("dt_save_state_to_disk"));
  for (const Value& entry : config.value("diagnostics").items) {
    include(entry.find("period"));
    include(entry.find("compute_every"));
  }
  return measure;
}

/// Of at most `safe` seconds: one with at most three digits in seconds, or else the measure itself.
Duration longest_round_divisor(Duration measure, double safe) {
  if (seconds(measure) <= safe) return measure;
  for (std::int64_t unit = 10'000'000; unit > 0; unit /= 10) {
    const auto most = static_cast<std::int64_t>(1e6 * safe / static_cast<double>(unit));
    if (most < 100 && unit > 1) continue;
    for (std::int64_t digits = std::min<std::int64_t>(most, 999); digits >= (unit > 1 ? 100 : 1); --digits) {
      if (measure.count() % (digits * unit) == 0) return Duration(digits * unit);
    }
  }
  return Duration(1);
}

}  // namespace

void choose_step(LayeredConfig& config, double safe, Duration elapsed) {
  const Duration measure = common_measure(measure_of_output(config), elapsed);
  const Duration length = config.duration("t_end") - config.duration("t_start");
  const Duration longest = longest_round_divisor(measure, safe);
  // Ending on t_end is worth a shorter step, but not any price.
  const Duration ending = longest_round_divisor(common_measure(measure, length), safe);
  const Duration step = 4 * ending >= longest || length < 1000 * ending ? ending : longest;
  Value value = config.value("dt");
  value.text = to_string(step);
  config.resolve("dt", value, value.text);
}

std::string limit_in_words(double seconds) {
  const double unit = std::pow(10.0, std::floor(std::log10(seconds)) - 2);
  return fmt::format("{:g} s", unit * std::floor(seconds / unit));
}

}  // namespace impl

void limit_step(Config& config, Plan& plan, const StepLimit& limit) {
  plan.step_limit = limit;
  const bool is_automatic = config.text("dt") == "auto";
  const double given = is_automatic ? 0 : seconds(config.duration("dt"));
  plan.step_is_chosen = is_automatic || (!config.is_set("dt") && given > limit.safe);
  if (plan.step_is_chosen) {
    impl::choose_step(layers_of(config), limit.safe);
  } else if (given > limit.longest) {
    config.reject(
        "dt", fmt::format("is unstable: the limit on this grid is {}, set by {}; shorten it, or set dt: auto",
                          impl::limit_in_words(limit.longest), limit.cause));
  }
}

}  // namespace meltemi::driver
