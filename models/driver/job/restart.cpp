#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/ranks/link.hpp>
#include <meltemi/models/driver/checkpoints/checkpoint_file.hpp>
#include <meltemi/models/driver/config/parameter_files.hpp>
#include <meltemi/models/driver/job/job_history.hpp>
#include <meltemi/models/driver/job/restart.hpp>

namespace meltemi::driver::impl {
namespace {

void continue_from(const Checkpoint& checkpoint, LayeredConfig& config, RunSettings& settings) {
  const CheckpointHeader& header = checkpoint.header();
  if (header.model != config.text("model"))
    checkpoint.refuse("is of the model " + header.model + ", not " + config.text("model"));
  for (const auto& [key, saved] :
       {std::pair{"FLOAT_TYPE", header.float_type}, {"start_date", header.start_date}}) {
    if (saved != config.text(key)) config.reject(key, "the checkpoint has " + saved);
  }
  if (settings.timeline.start != header.time - header.elapsed)
    config.no_effect("t_start", "the checkpoint gives the time");
  if (const std::string notice = move_to_checkpoint(header, settings); !notice.empty())
    config.findings().notice(notice);
}

void continue_named(LayeredConfig& config, RunSettings& settings) {
  Value named = config.value("restart_file");
  try {
    named.text = locate(named, config).string();
  } catch (const InputError& error) {
    return config.reject("restart_file", error.what());
  }
  config.resolve("restart_file", named, in_quotes(named.text));
  settings.provenance.config = config.merged_yaml();
  settings.restart_file = named.text;
  settings.config_restarting_from = [config, named](const std::string& path) {
    LayeredConfig changed = config;
    changed.resolve("restart_file", named, in_quotes(path));
    return changed.merged_yaml();
  };
  continue_from(Checkpoint(named.text, settings.ranks), config, settings);
}

// Each rank has searched for itself, and a file system may not show them all the same files.
void check_ranks_agree(const Resumption& found, const RunSettings& settings) {
  const std::size_t own =
      std::filesystem::hash_value(found.checkpoint.value_or("")) + (found.finished ? 1 : 0);
  const auto all = meltemi::impl::from_each_rank(settings.ranks, own);
  if (std::ranges::count(all, own) == std::ssize(all)) return;
  throw MachineError("the ranks do not all find the same checkpoint in " + settings.folder.base.string() +
                     "; use a folder that all of them share");
}

// Passes over checkpoints that cannot be read, and opens the one that it settles on.
Resumption find_resumption(const RunSettings& settings, std::optional<Checkpoint>& checkpoint,
                           Findings& findings) {
  JobHistory history(settings.folder);
  const SavedConfig now(settings.provenance.config);
  while (true) {
    Resumption found = history.resumption(now);
    check_ranks_agree(found, settings);
    if (!found.checkpoint) return found;
    std::string why = found.checkpoint->string() + ": cannot be read on every rank";
    try {
      checkpoint.emplace(*found.checkpoint, settings.ranks);
    } catch (const InputError& error) {
      why = error.what();
    }
    if (meltemi::impl::on_any_rank(settings.ranks, checkpoint ? 0 : 1) == 0) return found;
    checkpoint.reset();
    findings.notice(why.substr(0, why.find("; ")) + ". The job goes back to the checkpoint before it.");
    history.forget(*found.checkpoint);
  }
}

// A job's default averages stay one series when t_end moves, unless that would flood the disk.
void keep_default_period(const Checkpoint& checkpoint, RunSettings& settings) {
  constexpr int most_records = 1000;
  const Timeline& timeline = settings.timeline;
  const Duration length = timeline.end - timeline.start + timeline.earlier_time;
  const auto is_continued = [&](const Diagnostic& diagnostic) {
    const Period& period = diagnostic.period;
    if (period.kind == Period::Kind::fixed && length / period.length > most_records) return false;
    return std::ranges::any_of(checkpoint.labels(), [&](const std::string& label) {
      return label.find(" " + diagnostic.file_name() + ":") != std::string::npos;
    });
  };
  const auto continues_all = [&] {
    std::vector<Diagnostic> reductions = settings.all_diagnostics();
    std::erase_if(reductions, [](const Diagnostic& any) { return any.reduction == Reduction::snapshot; });
    return !reductions.empty() && std::ranges::all_of(reductions, is_continued);
  };
  if (continues_all()) return;
  for (Duration span = std::chrono::hours(1); span < std::chrono::years(1); span *= 2) {
    settings.default_set_span = span;
    if (continues_all()) return;
  }
  settings.default_set_span.reset();
}

void resume_job(LayeredConfig& config, RunSettings& settings) {
  Findings& findings = config.findings();
  std::optional<Checkpoint> checkpoint;
  Resumption found = find_resumption(settings, checkpoint, findings);
  if (found.finished) {
    settings.finished = found.finished;
    settings.timeline.start = settings.timeline.end;
    findings.notice(
        found.changes.empty()
            ? "The job has reached t_end, so there is nothing to run."
            : fmt::format("The job has reached t_end with other settings, so these changes have no "
                          "effect: {}.",
                          fmt::join(found.changes, ", ")));
    return;
  }
  settings.unfinished_runs = found.unfinished_runs;
  for (const auto& folder : found.overlapped_runs) {
    findings.notice(
        fmt::format("The finished run in {} keeps all its records, so those that this run writes "
                    "again will be in both folders.",
                    folder.string()));
  }
  if (!checkpoint) {
    return findings.notice(settings.folder.base.string() +
                           " holds no checkpoint to continue, so the run starts afresh.");
  }
  settings.restart_file = found.checkpoint;
  continue_from(*checkpoint, config, settings);
  keep_default_period(*checkpoint, settings);
}

}  // namespace

std::string move_to_checkpoint(const CheckpointHeader& header, RunSettings& settings) {
  Timeline& timeline = settings.timeline;
  timeline.start = header.time;
  timeline.earlier_time = header.elapsed;
  timeline.earlier_steps = header.steps;
  // The last step of a finished run may have passed t_end.
  if (timeline.end < timeline.start && timeline.end > timeline.start - timeline.dt)
    timeline.end = timeline.start;
  const Provenance& now = settings.provenance;
  std::vector<std::string> changes = SavedConfig(now.config).changes_since(SavedConfig(header.config));
  if (!parameters_agree(header.parameters, now.parameters))
    changes.emplace_back("the parameters were others");
  if (changes.empty()) return {};
  return fmt::format("The checkpoint's run had other settings: {}.", fmt::join(changes, ", "));
}

void plan_restart(LayeredConfig& config, RunSettings& settings) {
  const bool is_named = !config.text("restart_file").empty();
  const bool detects = config.flag("detect_restart_file");
  if (!is_named && !detects) return;
  if (is_named && detects) config.no_effect("detect_restart_file", "restart_file is given");
  if (settings.folder.style == FolderChoice::Style::replace) {
    settings.folder.style = FolderChoice::Style::keep;
    config.no_effect("output_dir_style", "a run that continues a job keeps its files");
  }
  try {
    if (is_named) {
      continue_named(config, settings);
    } else {
      resume_job(config, settings);
    }
  } catch (const InputError& error) {
    config.findings().error(
        fmt::format("{}: {}", is_named ? "restart_file" : "detect_restart_file", error.what()));
  }
}

}  // namespace meltemi::driver::impl
