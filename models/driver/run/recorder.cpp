#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/checkpoints/checkpoint_file.hpp>
#include <meltemi/models/driver/output/compression.hpp>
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

// What a variable's CF name and units say of its interpolation.
OutputLayout way_of(const Variable& variable, const std::vector<Variable>& all) {
  OutputLayout places;
  const std::string& name = variable.standard_name;
  if (name == "air_pressure" || name == "air_density") {
    places.extrapolation = Extrapolation::exponential;
  } else if (variable.units == "K" || name.ends_with("temperature") || name.starts_with("geopotential") ||
             name == "height" || name == "altitude") {
    places.extrapolation = Extrapolation::linear;
  }
  for (const std::string_view word : {"eastward", "northward"}) {
    const std::size_t at = name.find(word);
    if (at == std::string::npos) continue;
    const auto towards = [&](const char* other) { return std::string(name).replace(at, word.size(), other); };
    for (const Variable& other : all) {
      if (other.standard_name == towards("eastward")) places.eastward.push_back(other.short_name);
      if (other.standard_name == towards("northward")) places.northward.push_back(other.short_name);
    }
    break;
  }
  return places;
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

Recorder::Recorder(Runnable& model, const std::vector<Diagnostic>& diagnostics, const RunSettings& settings)
    : model_(model),
      settings_(settings),
      single_precision_(model.facts().single_precision),
      queue_(settings.overlap_output && settings.ranks.rank() == 0) {
  NetcdfFile::start_library();
  for (const Diagnostic& diagnostic : diagnostics) add_stream(diagnostic, true);
  join_partners();
  if (!settings.restart_file) return;
  // restore_format_1() may need the initial state, which the model holds only until it is restored.
  for (const Stream& stream : streams_) {
    if (stream.diagnostic.reduction == Reduction::average) stream.probe->sample(0);
  }
}

std::unique_ptr<Probe> Recorder::make_probe(const Diagnostic& diagnostic) const {
  const auto layout_for = [&](const std::string& short_name) {
    OutputLayout places = way_of(variable_of({.short_name = short_name, .period = {}}, settings_.variables),
                                 settings_.variables);
    const bool is_regular = diagnostic.writer == Writer::netcdf;
    places.native = !is_regular || diagnostic.mean == Across::all;
    places.points = settings_.output_points;
    if (is_regular && !settings_.at_model_levels) places.vertical = Vertical::heights;
    if (diagnostic.on_pressure_levels) places.vertical = Vertical::pressures;
    places.pressures = diagnostic.pressures;
    places.mean = diagnostic.mean;
    return places;
  };
  const std::string &first = diagnostic.short_name,
                    &second = diagnostic.with.empty() ? first : diagnostic.with;
  if (diagnostic.reduction == Reduction::variance || diagnostic.reduction == Reduction::covariance)
    return model_.covariance({first, second}, {layout_for(first), layout_for(second)});
  return model_.probe(first, diagnostic.reduction, layout_for(first));
}

void Recorder::add_stream(const Diagnostic& diagnostic, bool is_written) {
  const auto& variables = settings_.variables;
  const auto listed = std::ranges::find(variables, diagnostic.short_name, &Variable::short_name);
  if (listed == variables.end() && is_written)
    throw InputError("this model cannot write " + diagnostic.short_name);
  const std::int64_t first_record = settings_.first_record(diagnostic);
  if (first_record == Timeline::never) return;
  const Timeline& timeline = settings_.timeline;
  const bool is_snapshot = diagnostic.reduction == Reduction::snapshot;
  streams_.push_back(
      {.diagnostic = diagnostic,
       .variable = variable_of(diagnostic, variables),
       .probe = make_probe(diagnostic),
       .is_written = is_written,
       .next_sample = is_snapshot ? Timeline::never : timeline.next_event(diagnostic.sampling, 0),
       .next_record = first_record,
       .since = timeline.start});
}

// The means of a vector's two components serve each other, so that neither is taken twice.
void Recorder::join_partners() {
  const std::size_t asked_for = streams_.size();
  for (std::size_t k = 0; k < asked_for; ++k) {
    Diagnostic wanted = streams_[k].diagnostic;
    wanted.short_name = streams_[k].probe->partner();
    wanted.output_name.clear();
    if (wanted.short_name.empty()) continue;
    const auto find = [&] {
      return std::ranges::find(streams_, wanted, [](const Stream& stream) {
        Diagnostic unnamed = stream.diagnostic;
        unnamed.output_name.clear();
        return unnamed;
      });
    };
    if (find() == streams_.end()) add_stream(wanted, false);
    streams_[k].probe->join(*find()->probe);
  }
}

std::vector<std::string> Recorder::without_levels() const {
  std::vector<std::string> names;
  for (const Stream& stream : streams_) {
    if (stream.is_written && stream.diagnostic.on_pressure_levels &&
        std::ranges::count(stream.probe->grid().coordinates, "Z", &Coordinate::axis) == 0)
      names.push_back(stream.diagnostic.short_name);
  }
  return names;
}

std::vector<SeriesStart> Recorder::starts() const {
  std::vector<SeriesStart> all;
  for (const Stream& stream : streams_) {
    if (!stream.is_written) continue;
    // The snapshot at a checkpoint's own time belongs to the run that wrote it.
    const Duration time = stream.since + Duration(stream.is_snapshot() && stream.next_record > 0 ? 1 : 0);
    all.push_back({stream.diagnostic.file_name(), time});
  }
  return all;
}

std::int64_t Recorder::next_step() const {
  std::int64_t next = Timeline::never;
  for (const Stream& stream : streams_) next = std::min({next, stream.next_sample, stream.next_record});
  return next;
}

void Recorder::record(std::int64_t step, OutputFolder* folder) {
  const Timeline& timeline = settings_.timeline;
  const Duration now = timeline.time_at(step);
  std::vector<Sample> samples;
  for (Stream& stream : streams_) {
    // A period always ends with a sample, so that its samples cover it.
    if (step < std::min(stream.next_sample, stream.next_record)) continue;
    if (step >= stream.next_record) queue_.wait_for(stream.last_task);
    if (stream.is_snapshot()) {
      samples.push_back({stream.probe.get(), 0, 1});
      continue;
    }
    stream.next_sample = timeline.next_event(stream.diagnostic.sampling, step);
    const Duration earlier = std::exchange(stream.covered, now - stream.since);
    samples.push_back({stream.probe.get(), earlier.count(), (stream.covered - earlier).count()});
  }
  model_.sample(samples);
  for (Stream& stream : streams_) {
    if (step < stream.next_record) continue;
    if (stream.is_written) write(stream, now, folder);
    stream.covered = {};
    stream.since = now;
    stream.next_record = timeline.next_event(stream.diagnostic.period, step);
  }
}

void Recorder::create_file(Stream& stream, OutputFolder* folder) {
  const OutputGrid& grid = stream.probe->grid();
  if (folder != nullptr) {
    stream.path = folder->claim(stream.diagnostic.file_name());
    folder->claim(stream.diagnostic.file_name() + partial_ending);
    queue_.add([this, &stream, &grid] {
      stream.file =
          create_series_file(stream.path, {stream.diagnostic, stream.variable, grid, settings_.provenance,
                                           settings_.timeline.start_date, single_precision_});
    });
  }
  if (!grid.heights) return;
  deliver(
      stream, grid.portion_of_heights, [&grid](const auto& /*spare*/) { return *grid.heights; },
      [&stream](std::size_t first, std::span<const double> piece) {
        stream.file->add_heights(first, piece);
      });
}

// The queue's thread makes no MPI call, so with several ranks only the writing itself overlaps with steps.
void Recorder::deliver(Stream& stream, const Portion& portion, const PendingRecord& values,
                       const PieceTaker& take) {
  if (settings_.ranks.size() == 1) {
    stream.last_task = queue_.add([this, values, take] {
      record_ = values(std::move(record_));
      take(0, record_);
    });
    return;
  }
  const OutputGrid& grid = stream.probe->grid();
  collect(settings_.ranks, size_of(grid.dimensions), portion, values({}),
          [&](std::size_t first, std::span<const double> piece) {
            constexpr std::int64_t most_waiting = 16;
            stream.last_task = queue_.add(
                [take, first, kept = std::vector(piece.begin(), piece.end())] { take(first, kept); });
            queue_.wait_for(std::max<std::int64_t>(0, stream.last_task - most_waiting));
          });
}

void Recorder::write(Stream& stream, Duration now, OutputFolder* folder) {
  if (!std::exchange(stream.has_begun, true)) create_file(stream, folder);
  const Duration from = stream.is_snapshot() ? now : stream.since;
  deliver(stream, stream.probe->grid().portion, stream.probe->send(),
          [&stream, from, now](std::size_t first, std::span<const double> piece) {
            stream.file->append(from, now, first, piece);
          });
}

void Recorder::flush() {
  queue_.drain();
  const std::int64_t flushed_before = flushed_tasks_;
  for (const Stream& stream : streams_) {
    if (stream.last_task > flushed_before) force_to_disk(stream.path);
    flushed_tasks_ = std::max(flushed_tasks_, stream.last_task);
  }
}

void Recorder::compress_files(int level) {
  flush();
  for (Stream& stream : streams_) {
    if (!stream.file || stream.diagnostic.writer == Writer::text) continue;
    stream.file.reset();
    compress_series(stream.path, level);
  }
}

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
