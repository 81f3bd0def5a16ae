#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/checkpoints/checkpoint_file.hpp>
#include <meltemi/models/driver/output/recorder.hpp>

namespace meltemi::driver::impl {
namespace {

// Differs for any two diagnostics that cannot share a period.
std::string label_of(std::string_view part, const Diagnostic& diagnostic) {
  return fmt::format("{} {}: {} of {} over {}, sampled every {}", part, diagnostic.file_name(),
                     label(diagnostic.reduction), diagnostic.short_name, to_string(diagnostic.period),
                     to_string(diagnostic.sampling));
}

// CF names say so with one of two words.
bool is_vector_component(const Variable& variable) {
  return variable.standard_name.find("eastward") != std::string::npos ||
         variable.standard_name.find("northward") != std::string::npos;
}

}  // namespace

Recorder::Recorder(Runnable& model, const std::vector<Diagnostic>& diagnostics, const RunSettings& settings)
    : model_(model),
      settings_(settings),
      single_precision_(model.facts().single_precision),
      queue_(settings.overlap_output && settings.ranks.rank() == 0) {
  NetcdfFile::start_library();
  for (const Diagnostic& diagnostic : diagnostics) {
    const auto variable = std::ranges::find(settings.variables, diagnostic.short_name, &Variable::short_name);
    if (variable == settings.variables.end())
      throw InputError("this model cannot write " + diagnostic.short_name);
    const bool is_snapshot = diagnostic.reduction == Reduction::snapshot;
    const std::int64_t first_record = settings.first_record(diagnostic);
    if (first_record == Timeline::never) continue;
    OutputPlaces places{.native = diagnostic.writer != Writer::netcdf, .points = settings.output_points};
    // The extremes of a component are not those of any one vector.
    places.is_vector_component =
        is_vector_component(*variable) && (is_snapshot || diagnostic.reduction == Reduction::average);
    if (!places.native && !settings.at_model_levels) places.vertical = Vertical::heights;
    if (diagnostic.on_pressure_levels) places.vertical = Vertical::pressures;
    streams_.push_back({.diagnostic = diagnostic,
                        .variable = *variable,
                        .probe = model.probe(diagnostic.short_name, diagnostic.reduction, places),
                        .next_sample = is_snapshot ? Timeline::never : 0,
                        .next_record = first_record,
                        .since = settings.timeline.start});
  }
}

std::vector<std::string> Recorder::without_levels() const {
  std::vector<std::string> names;
  for (const Stream& stream : streams_) {
    if (stream.diagnostic.on_pressure_levels &&
        std::ranges::count(stream.probe->grid().coordinates, "Z", &Coordinate::axis) == 0)
      names.push_back(stream.diagnostic.short_name);
  }
  return names;
}

std::vector<SeriesStart> Recorder::starts() const {
  std::vector<SeriesStart> all;
  for (const Stream& stream : streams_) {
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
  std::vector<Sample> samples;
  for (Stream& stream : streams_) {
    if (step >= stream.next_record) queue_.wait_for(stream.last_task);
    if (step >= stream.next_sample) {
      stream.next_sample = settings_.timeline.next_event(stream.diagnostic.sampling, step);
    } else if (step < stream.next_record || stream.samples > 0) {
      continue;
    }
    samples.push_back({stream.probe.get(), stream.samples++});
  }
  model_.sample(samples);
  for (Stream& stream : streams_) {
    if (step >= stream.next_record) write(stream, step, folder);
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
      stream, [&grid] { return *grid.heights; },
      [&stream](std::size_t first, std::span<const double> piece) {
        stream.file->add_heights(first, piece);
      });
}

// The queue's thread makes no MPI call, so with several ranks only the writing itself overlaps with steps.
void Recorder::deliver(Stream& stream, const PendingRecord& values, const PieceTaker& take) {
  if (settings_.ranks.size() == 1) {
    stream.last_task = queue_.add([values, take] { take(0, values()); });
    return;
  }
  const OutputGrid& grid = stream.probe->grid();
  collect(settings_.ranks, size_of(grid.dimensions), grid.portion, values(),
          [&](std::size_t first, std::span<const double> piece) {
            constexpr std::int64_t most_waiting = 16;
            stream.last_task = queue_.add(
                [take, first, kept = std::vector(piece.begin(), piece.end())] { take(first, kept); });
            queue_.wait_for(std::max<std::int64_t>(0, stream.last_task - most_waiting));
          });
}

void Recorder::write(Stream& stream, std::int64_t step, OutputFolder* folder) {
  const Timeline& timeline = settings_.timeline;
  if (!std::exchange(stream.has_begun, true)) create_file(stream, folder);
  const Duration now = timeline.time_at(step);
  const Duration from = stream.is_snapshot() ? now : stream.since;
  deliver(stream, stream.probe->send(),
          [&stream, from, now](std::size_t first, std::span<const double> piece) {
            stream.file->append(from, now, first, piece);
          });
  stream.samples = 0;
  stream.since = now;
  stream.next_record = timeline.next_event(stream.diagnostic.period, step);
}

void Recorder::flush() {
  queue_.drain();
  const std::int64_t flushed_before = flushed_tasks_;
  for (const Stream& stream : streams_) {
    if (stream.last_task > flushed_before) force_to_disk(stream.path);
    flushed_tasks_ = std::max(flushed_tasks_, stream.last_task);
  }
}

Saved Recorder::Stream::saved_period() {
  return {label_of("period", diagnostic),
          {{"numbers", 2}},
          false,
          [this] { return std::vector{static_cast<double>(since.count()), static_cast<double>(samples)}; },
          [this](std::span<const double> values) {
            since = Duration(static_cast<std::int64_t>(values[0]));
            samples = static_cast<std::int64_t>(values[1]);
          }};
}

Saved Recorder::Stream::saved_values() {
  Saved item = probe->partial();
  item.label = label_of("partial", diagnostic);
  return item;
}

std::vector<Saved> Recorder::saved() {
  std::vector<Saved> items;
  for (Stream& stream : streams_) {
    if (stream.is_snapshot()) continue;
    items.push_back(stream.saved_period());
    if (stream.samples > 0) items.push_back(stream.saved_values());
  }
  return items;
}

std::vector<std::string> Recorder::restore(const Checkpoint& checkpoint) {
  std::vector<std::string> afresh;
  for (Stream& stream : streams_) {
    if (stream.is_snapshot()) continue;
    const Saved period = stream.saved_period();
    if (!checkpoint.holds(period.label)) {
      afresh.push_back(stream.diagnostic.file_name());
      continue;
    }
    checkpoint.restore(period);
    if (stream.samples > 0) checkpoint.restore(stream.saved_values());
    stream.next_sample = settings_.timeline.next_event(stream.diagnostic.sampling, 0);
  }
  return afresh;
}

}  // namespace meltemi::driver::impl
