#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

#include <meltemi/models/driver/output/recorder.hpp>
#include <meltemi/models/driver/run/progress.hpp>
#include <meltemi/models/driver/run/run.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

namespace meltemi::driver {
namespace {

constexpr const char* summary_name = "summary.json";

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

std::vector<Diagnostic> all_diagnostics(const RunSettings& settings, const ModelFacts& facts) {
  std::vector<Diagnostic> diagnostics = settings.diagnostics;
  if (settings.default_set) {
    DefaultSet set = *settings.default_set;
    set.averages.insert(set.averages.end(), facts.default_averages.begin(), facts.default_averages.end());
    add_default_diagnostics(diagnostics, set, settings.timeline);
  }
  return diagnostics;
}

OutputFolder open_folder(const RunSettings& settings, const std::vector<Diagnostic>& diagnostics, Log& log) {
  std::vector<std::string> names(diagnostics.size());
  std::ranges::transform(diagnostics, names.begin(), &Diagnostic::file_name);
  names.emplace_back(summary_name);
  OutputFolder folder(settings.folder, names);
  if (!folder.notice().empty()) log.notice(folder.notice());

  // These names follow the config's own, so a user's file may well have one of them.
  const auto claim = [&](const std::string& ending) {
    const std::string& job_id = settings.provenance.job_id;
    return folder.claim(job_id + (folder.holds(job_id + ending) ? "_run" : "") + ending);
  };
  write_text_file(claim(".yml"), settings.provenance.config);
  write_text_file(claim("_parameters.toml"), settings.provenance.parameters);
  if (settings.log_to_file) log.copy_to(claim(".log"));
  return folder;
}

// Steps without a pause from one event to the next, so that a device's queue stays full.
Summary step_to_end(Model& model, const RunSettings& settings, impl::Recorder& recorder, OutputFolder& folder,
                    Log& log) {
  const Timeline& timeline = settings.timeline;
  const std::int64_t last = timeline.last_step();
  const Period checks = settings.check_every > 0 ? Period::every_steps(settings.check_every) : Period{};
  impl::Progress progress(timeline, log, settings.log_progress);
  Summary summary;
  std::int64_t& step = summary.steps;
  std::int64_t next_check = 0;
  model.wait();
  const Stopwatch wall;
  while (true) {
    if (step == recorder.next_step()) {
      const Stopwatch output;
      recorder.record(step, folder);
      model.wait();
      summary.output_seconds += output.seconds();
    }
    if (step == next_check) {
      if (const auto place = model.find_blow_up()) {
        summary.outcome = Outcome::blew_up;
        summary.failure = fmt::format("the run blew up by step {} (time {}, {}): {}{}", step,
                                      to_string(timeline.time_at(step)),
                                      to_string(timeline.start_date + timeline.time_at(step)), *place,
                                      step > 0 ? "\nA shorter dt is the usual cure." : "");
        break;
      }
      next_check = std::min(last, timeline.next_event(checks, step));
    }
    if (step == last) break;
    progress.update(step, wall.seconds());

    const std::int64_t pause = std::min({recorder.next_step(), next_check, progress.next_step()});
    const Stopwatch stepping;
    for (; step < pause; ++step) model.step(timeline.time_at(step));
    model.wait();
    summary.stepping_seconds += stepping.seconds();
  }
  summary.wall_seconds = wall.seconds();
  summary.simulated = step * timeline.dt;
  return summary;
}

double relative_change(double from, double to) { return (to - from) / (from != 0 ? std::abs(from) : 1); }

void check_conservation(Summary& summary, bool single_precision) {
  const double epsilon =
      single_precision ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
  const Budget limit{.mass = 250 * epsilon, .energy = 100 * epsilon};
  if (std::abs(summary.drift.mass) <= limit.mass && std::abs(summary.drift.energy) <= limit.energy) return;
  summary.outcome = Outcome::check_failed;
  summary.failure = fmt::format(
      "check_conservation failed: mass drifted by {:.2e} (limit {:.2e}), energy by {:.2e} (limit {:.2e})",
      summary.drift.mass, limit.mass, summary.drift.energy, limit.energy);
}

}  // namespace

Summary run(Model& model, const RunSettings& settings, Log& log) {
  const ModelFacts facts = model.facts();
  const Timeline& timeline = settings.timeline;
  const auto diagnostics = all_diagnostics(settings, facts);
  // Probes come first: if they do not fit in memory, an earlier run's files are still in place.
  impl::Recorder recorder(model, diagnostics, settings.output_points, timeline, settings.provenance);
  OutputFolder folder = open_folder(settings, diagnostics, log);
  log.line(fmt::format("{}\n{} steps of {}, written to {}", facts.description, timeline.last_step(),
                       to_string(timeline.dt), folder.path().string()));
  if (diagnostics.empty()) log.notice("No fields are written; the diagnostics key asks for them.");

  const Budget initial = model.budget();
  if (settings.profile) model.start_profile();
  Summary summary = step_to_end(model, settings, recorder, folder, log);
  if (settings.profile) log.line(model.profile_report());

  const Budget last = model.budget();
  summary.drift = {relative_change(initial.mass, last.mass), relative_change(initial.energy, last.energy)};
  summary.state_hash = model.state_hash();
  summary.folder = folder.path();
  if (settings.check_conservation && summary.outcome == Outcome::done)
    check_conservation(summary, facts.single_precision);
  write_text_file(folder.claim(summary_name), to_json(summary, facts, settings.provenance.job_id));
  log.line(
      fmt::format("{} {} steps in {:.2f} s ({:.2f} s of output): {:.4g} ms a step, {:.4g} SYPD\n"
                  "Relative drift: mass {:.1e}, energy {:.1e}",
                  summary.outcome == Outcome::blew_up ? "Blew up after" : "Finished", summary.steps,
                  summary.wall_seconds, summary.output_seconds, summary.ms_per_step(), summary.sypd(),
                  summary.drift.mass, summary.drift.energy));
  return summary;
}

}  // namespace meltemi::driver
