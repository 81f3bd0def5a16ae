// How the unfinished periods of a Recorder go into a checkpoint, and come back.
#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <meltemi/models/driver/checkpoints/checkpoint_file.hpp>
#include <meltemi/models/driver/run/recorder.hpp>

namespace meltemi::driver::impl {
namespace {

// Differs for any two diagnostics that cannot share a period.
std::string label_of(std::string_view part, const Diagnostic& diagnostic) {
  return fmt::format("{} {}: {} of {} over {}, sampled every {}{}{}", part, diagnostic.file_name(),
                     label(diagnostic.reduction), diagnostic.variable_name(), to_string(diagnostic.period),
                     to_string(diagnostic.sampling), diagnostic.pressures.empty() ? "" : ", at ",
                     fmt::join(diagnostic.pressures, " "));
}

// How long before a checkpoint its run last sampled, given that its steps were of one length.
Duration since_last_sample(const Timeline& now, const Period& sampling, Duration period_start) {
  if (now.earlier_steps == 0) return {};
  const Timeline then{now.start_date, now.start - now.earlier_time, now.start,
                      now.earlier_time / now.earlier_steps};
  std::int64_t step = std::min(now.earlier_steps, then.step_reaching(period_start));
  while (then.next_event(sampling, step) <= now.earlier_steps) step = then.next_event(sampling, step);
  return (now.earlier_steps - step) * then.dt;
}

}  // namespace

Saved Recorder::Stream::saved_span() {
  return {label_of("span", diagnostic),
          {{"numbers", 2}},
          false,
          [this] {
            return std::vector{static_cast<double>(since.count()), static_cast<double>(covered.count())};
          },
          [this](std::span<const double> values) {
            since = Duration(static_cast<std::int64_t>(values[0]));
            covered = Duration(static_cast<std::int64_t>(values[1]));
          }};
}

std::vector<Saved> Recorder::Stream::saved_values() {
  if (covered == Duration::zero()) return {};
  std::vector<Saved> items = probe->partial();
  for (Saved& item : items) item.label = label_of(item.label, diagnostic);
  return items;
}

std::vector<Saved> Recorder::saved() {
  std::vector<Saved> items;
  for (Stream& stream : streams_) {
    if (stream.is_snapshot()) continue;
    items.push_back(stream.saved_span());
    for (Saved& item : stream.saved_values()) items.push_back(std::move(item));
  }
  return items;
}

std::vector<std::string> Recorder::restore(const Checkpoint& checkpoint) {
  std::vector<std::string> afresh;
  for (Stream& stream : streams_) {
    if (stream.is_snapshot()) continue;
    const auto continues = [&](const Period& sampling) {
      const Period own = std::exchange(stream.diagnostic.sampling, sampling);
      const bool is_held = restore(stream, checkpoint) || restore_format_1(stream, checkpoint);
      stream.diagnostic.sampling = own;
      return is_held;
    };
    // Samples of every step serve for any other sampling.
    if (continues(Period(stream.diagnostic.sampling)) || continues(Period::every_steps(1))) continue;
    stream.since = settings_.timeline.start;
    stream.covered = {};
    if (stream.is_written) afresh.push_back(stream.diagnostic.file_name());
  }
  return afresh;
}

bool Recorder::restore(Stream& stream, const Checkpoint& checkpoint) {
  const Saved span = stream.saved_span();
  if (!checkpoint.holds(span.label)) return false;
  checkpoint.restore(span);
  for (std::size_t k = 0; k < stream.saved_values().size(); ++k) {
    Saved item = stream.saved_values()[k];
    if (!checkpoint.holds(item.label)) return false;
    if (item.portion.scattered) {
      // A checkpoint gives a rank a run of values, or all of them.
      item.set = [set = item.set, portion = std::exchange(item.portion, {})](std::span<const double> whole) {
        set(own_part(portion, whole));
      };
    }
    checkpoint.restore(item);
  }
  return true;
}

// That format counts samples. Its first mean includes the initial state, and on pressure levels it has
// the nearest value where this one extrapolates or has none. The present state stands in for what that hides.
bool Recorder::restore_format_1(Stream& stream, const Checkpoint& checkpoint) {
  std::array<double, 2> start_and_count{};
  const Saved period = Saved::numbers(label_of("period", stream.diagnostic), start_and_count);
  if (!checkpoint.holds(period.label)) return false;
  checkpoint.restore(period);
  const Timeline& timeline = settings_.timeline;
  stream.since = Duration(static_cast<std::int64_t>(start_and_count[0]));
  const bool is_first = stream.since == timeline.start - timeline.earlier_time;
  const double samples = start_and_count[1] - (is_first ? 1 : 0);
  if (samples < 1) return true;
  const Duration idle = since_last_sample(timeline, stream.diagnostic.sampling, stream.since);
  stream.covered = std::max(Duration(1), timeline.start - idle - stream.since);

  Saved item = stream.probe->partial_of_format_1();
  const bool holds_initial = is_first && stream.diagnostic.reduction == Reduction::average;
  const std::vector<double> initial = holds_initial ? item.get() : std::vector<double>();
  stream.probe->sample(0, stream.covered.count());
  item.label = label_of("partial", stream.diagnostic);
  const std::vector<double> shortfall = stream.probe->shortfall_of_format_1();
  item.set = [&, set = item.set](std::span<const double> saved) {
    std::vector<double> values(saved.begin(), saved.end());
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (!shortfall.empty()) values[k] += shortfall[k];  // NaN where the level is missing.
      if (holds_initial && !std::isnan(initial[k])) values[k] += (values[k] - initial[k]) / samples;
    }
    set(values);
  };
  checkpoint.restore(item);
  return true;
}

}  // namespace meltemi::driver::impl
