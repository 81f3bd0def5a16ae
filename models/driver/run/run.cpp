#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/checkpoints/checkpoint_file.hpp>
#include <meltemi/models/driver/files/checkpoint_names.hpp>
#include <meltemi/models/driver/job/progress.hpp>
#include <meltemi/models/driver/output/variable_names.hpp>
#include <meltemi/models/driver/run/checks.hpp>
#include <meltemi/models/driver/run/recorder.hpp>
#include <meltemi/models/driver/run/run.hpp>
#include <meltemi/models/driver/run/stop_requests.hpp>
#include <meltemi/models/driver/run/superseded.hpp>
#include <meltemi/models/driver/simulation/simulation.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

namespace meltemi::driver::impl {
namespace {

// Most blow-ups come at once, and a NaN that is found in its first step has not yet spread.
constexpr std::int64_t closely_watched_steps = 50;

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// A checkpoint that the config names may just have moved, with the other files of its run.
std::string saved_config(const RunSettings& settings, const OutputFolder& folder) {
  if (!settings.config_restarting_from || std::filesystem::exists(*settings.restart_file))
    return settings.provenance.config;
  return settings.config_restarting_from(std::filesystem::weakly_canonical(folder.moved_to()) /
                                         settings.restart_file->filename());
}

OutputFolder open_folder(const RunSettings& settings, const std::vector<Diagnostic>& diagnostics, Log& log) {
  std::vector<std::string> names(diagnostics.size());
  std::ranges::transform(diagnostics, names.begin(), &Diagnostic::file_name);
  names.insert(names.end(), {summary_name, exit_file_name});
  OutputFolder folder(settings.folder, names);
  if (!folder.notice().empty()) log.notice(folder.notice());

  // These names follow the config's own, so a user's file may well have one of them.
  const auto claim = [&](const std::string& ending) {
    const std::string& job_id = settings.provenance.job_id;
    return folder.claim(job_id + (folder.holds(job_id + ending) ? "_run" : "") + ending);
  };
  write_text_file(claim(".yml"), saved_config(settings, folder));
  if (!settings.provenance.parameters.empty())
    write_text_file(claim("_parameters.toml"), settings.provenance.parameters);
  if (settings.log_to_file) log.copy_to(claim(".log"));
  write_text_file(folder.claim(exit_file_name), "0\n");
  return folder;
}

std::string describe_blow_up(const Timeline& timeline, std::int64_t step, std::int64_t last_sound,
                             const std::string& place) {
  std::string text = fmt::format("the run blew up by step {} (time {}, {}): {}",
                                 timeline.earlier_steps + step, to_string(timeline.time_at(step)),
                                 to_string(timeline.start_date + timeline.time_at(step)), place);
  if (step > last_sound + 1) {
    text += fmt::format(
        "\nAll was finite at step {}. It may have spread since; check_nan_every: 1 finds where it began.",
        timeline.earlier_steps + last_sound);
  }
  return text + (step > 0 ? "\nA shorter dt is the usual cure." : "");
}

struct RunState {
  Simulation& simulation;
  Runnable& model;
  Recorder& recorder;
};

// Only the first rank has a folder.
void save(const RunState& state, Duration time, OutputFolder* folder) {
  // A run that continues from here will not write the records so far again.
  state.recorder.flush();
  std::filesystem::path path;
  if (folder != nullptr) {
    path = folder->claim(checkpoint_name(time));
    folder->claim(checkpoint_name(time) + partial_ending);
  }
  state.simulation.save(path, state.recorder.saved());
}

void restore(const RunState& state, const std::filesystem::path& path, const RunSettings& settings,
             Log& log) {
  const Checkpoint checkpoint(path, settings.ranks);
  state.simulation.restore(checkpoint);
  const std::vector<std::string> afresh = state.recorder.restore(checkpoint);
  log.line(fmt::format("Continuing from {}, at {}", path.string(), to_string(settings.timeline.start)));
  for (const std::string& notice : state.simulation.notices()) log.notice(notice);
  if (!afresh.empty()) {
    log.notice(fmt::format(
        "The checkpoint's run did not write these in the same way, so their first period starts now: {}.",
        fmt::join(afresh, ", ")));
  }
}

// Steps without a pause from one event to the next, so that a device's queue stays full.
Summary step_to_end(const RunState& state, const RunSettings& settings, OutputFolder* folder,
                    StopRequests& stop, Log& log) {
  Runnable& model = state.model;
  Recorder& recorder = state.recorder;
  const Timeline& timeline = settings.timeline;
  const std::int64_t last = timeline.last_step();
  const Period checks = settings.check_every > 0 ? Period::every_steps(settings.check_every) : Period{};
  Progress progress(timeline, log, settings.log_progress);
  Summary summary;
  std::int64_t& step = summary.steps;
  std::int64_t next_check = 0;
  std::int64_t last_sound = 0;
  std::int64_t next_checkpoint = timeline.next_event(settings.checkpoints, 0);
  model.wait();
  const Stopwatch wall;
  while (true) {
    if (step == recorder.next_step()) {
      const Stopwatch output;
      recorder.record(step, folder);
      model.wait();
      summary.output_seconds += output.seconds();
    }
    recorder.check_writes();
    const bool stops = step < last && stop.any(step);
    if (stops || step == last) next_checkpoint = step;
    if (step == next_check || step == next_checkpoint) {
      if (const auto place = model.find_blow_up()) {
        summary.outcome = Outcome::blew_up;
        summary.failure = describe_blow_up(timeline, step, last_sound, *place);
        break;
      }
      last_sound = step;
      const bool is_early = settings.check_every > 0 && step < closely_watched_steps;
      next_check = std::min(last, is_early ? step + 1 : timeline.next_event(checks, step));
    }
    if (step == next_checkpoint) {
      const Stopwatch output;
      save(state, timeline.time_at(step), folder);
      summary.output_seconds += output.seconds();
      next_checkpoint = timeline.next_event(settings.checkpoints, step);
    }
    if (stops) summary.stopped_by = stop.cause();
    if (stops || step == last) break;
    progress.update(step, wall.seconds());

    const std::int64_t pause =
        std::min({recorder.next_step(), next_check, next_checkpoint, progress.next_step()});
    const Stopwatch stepping;
    for (; step < pause && !stop.any(step); ++step) state.simulation.advance();
    model.wait();
    summary.stepping_seconds += stepping.seconds();
  }
  const Stopwatch output;
  recorder.flush();
  if (settings.compression > 0) recorder.compress_files(settings.compression);
  summary.output_seconds += output.seconds();
  summary.wall_seconds = wall.seconds();
  summary.simulated = step * timeline.dt;
  return summary;
}

// Its presence tells a later run that this one was not cut off.
void write_summary(OutputFolder& folder, const std::string& json) {
  folder.claim(std::string(summary_name) + partial_ending);
  write_whole(folder.claim(summary_name), [&](const auto& partial) { write_text_file(partial, json); });
}

}  // namespace

Summary report_finished(const RunSettings& settings, Log& log) {
  Summary summary = settings.finished.value();
  log.line(
      fmt::format("Already finished: the run in {} has reached t_end, {}. Nothing was changed.\n"
                  "To go on, raise t_end; to start again, leave out detect_restart_file.",
                  summary.folder.string(), to_string(settings.timeline.end)));
  return summary;
}

Summary run(Runnable& model, const RunSettings& settings, Log& log) {
  const ModelFacts facts = model.facts();
  const Timeline& timeline = settings.timeline;
  const auto diagnostics = settings.all_diagnostics();
  if (facts.ranks != settings.ranks.size())
    throw InputError("the model's grid is not on all ranks; make it with Context()");
  note_idle_settings(settings, facts, log);
  check_variable_names(diagnostics, model, settings.output_points);
  // Probes and the restart come first: if either fails, an earlier run's files are still in place.
  Recorder recorder(model, diagnostics, settings);
  Simulation simulation(model, settings);
  const RunState state{simulation, model, recorder};
  if (settings.restart_file) restore(state, *settings.restart_file, settings, log);
  std::optional<OutputFolder> folder;
  if (settings.ranks.rank() == 0) {
    set_aside_superseded(settings.unfinished_runs, recorder.starts(), log);
    folder = open_folder(settings, diagnostics, log);
  }
  const std::filesystem::path path = folder ? folder->path() : "";
  StopRequests stop(settings.ranks, path / exit_file_name, settings.deadline);
  log.line(fmt::format("{}\n{} steps of {}, written to {}", facts.description, timeline.last_step(),
                       to_string(timeline.dt), path.string()));
  if (diagnostics.empty()) log.notice("No fields are written; the diagnostics key asks for them.");
  for (const std::string& name : recorder.without_levels())
    log.notice("pressure_coordinates has no effect on " + name + ": it has no levels.");

  if (settings.profile) model.start_profile();
  Summary summary = step_to_end(state, settings, folder ? &*folder : nullptr, stop, log);
  if (settings.profile) log.line(model.profile_report());

  const auto drifts = simulation.drifts();
  for (const Total& total : facts.totals) summary.drifts.push_back(drifts.at(total.name));
  summary.state_hash = simulation.state_hash();
  summary.folder = path;
  summary.restart_file = settings.restart_file.value_or("");
  if (!summary.stopped_by.empty()) {
    log.line(fmt::format("Stopped by {}. To continue from {}, run again with --set detect_restart_file=true",
                         summary.stopped_by,
                         (path / checkpoint_name(timeline.time_at(summary.steps))).string()));
  } else if (summary.outcome != Outcome::blew_up) {
    if (settings.check_conservation)
      check_conservation(summary, facts, timeline.earlier_steps + summary.steps);
    run_checks(summary, facts, log);
  }
  if (folder) write_summary(*folder, to_json(summary, facts, settings.provenance.job_id));
  report(summary, facts, log);
  return summary;
}

}  // namespace meltemi::driver::impl
