#include <algorithm>
#include <utility>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/netcdf/netcdf_file.hpp>
#include <meltemi/models/driver/output/compression.hpp>
#include <meltemi/models/driver/output/interpolation.hpp>
#include <meltemi/models/driver/run/recorder.hpp>

namespace meltemi::driver::impl {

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
    OutputLayout places = interpolation_of(
        variable_of({.short_name = short_name, .period = {}}, settings_.variables), settings_.variables);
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

}  // namespace meltemi::driver::impl
