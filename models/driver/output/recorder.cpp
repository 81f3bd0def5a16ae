#include <algorithm>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/output/recorder.hpp>

namespace meltemi::driver::impl {

Recorder::Recorder(Model& model, const std::vector<Diagnostic>& diagnostics,
                   const std::optional<std::array<int, 3>>& points, const Timeline& timeline,
                   Provenance provenance)
    : timeline_(timeline), provenance_(std::move(provenance)) {
  const ModelFacts facts = model.facts();
  single_precision_ = facts.single_precision;
  for (const Diagnostic& diagnostic : diagnostics) {
    const auto variable = std::ranges::find(facts.variables, diagnostic.short_name, &Variable::short_name);
    if (variable == facts.variables.end())
      throw InputError("this model cannot write " + diagnostic.short_name);
    const bool is_snapshot = diagnostic.reduction == Reduction::snapshot;
    const std::int64_t first_record = is_snapshot ? 0 : timeline.next_event(diagnostic.period, 0);
    if (first_record > timeline.last_step()) continue;
    const OutputPlaces places{.native = diagnostic.writer != Writer::netcdf, .points = points};
    streams_.push_back({.diagnostic = diagnostic,
                        .variable = *variable,
                        .probe = model.probe(diagnostic.short_name, diagnostic.reduction, places),
                        .next_sample = is_snapshot ? Timeline::never : 0,
                        .next_record = first_record});
  }
}

std::int64_t Recorder::next_step() const {
  std::int64_t next = Timeline::never;
  for (const Stream& stream : streams_) next = std::min({next, stream.next_sample, stream.next_record});
  return next;
}

void Recorder::record(std::int64_t step, OutputFolder& folder) {
  for (Stream& stream : streams_) {
    if (step >= stream.next_sample) {
      stream.probe->sample();
      stream.has_samples = true;
      stream.next_sample = timeline_.next_event(stream.diagnostic.sampling, step);
    }
    if (step >= stream.next_record) write(stream, step, folder);
  }
}

void Recorder::write(Stream& stream, std::int64_t step, OutputFolder& folder) {
  if (!stream.has_samples) stream.probe->sample();
  const std::vector<double> values = stream.probe->take();
  if (!stream.file) {
    stream.file = create_series_file(folder.claim(stream.diagnostic.file_name()),
                                     {stream.diagnostic, stream.variable, stream.probe->grid(), provenance_,
                                      timeline_.start_date, single_precision_});
  }
  const bool is_snapshot = stream.diagnostic.reduction == Reduction::snapshot;
  stream.file->append(timeline_.time_at(is_snapshot ? step : stream.last_record), timeline_.time_at(step),
                      values);
  stream.has_samples = false;
  stream.last_record = step;
  stream.next_record = timeline_.next_event(stream.diagnostic.period, step);
  // Samples of a period that the run will not finish would be wasted.
  if (stream.next_record > timeline_.last_step()) stream.next_sample = Timeline::never;
}

}  // namespace meltemi::driver::impl
