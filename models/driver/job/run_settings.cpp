#include <algorithm>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/interface/step_choice.hpp>
#include <meltemi/models/driver/job/restart.hpp>
#include <meltemi/models/driver/job/run_settings.hpp>
#include <meltemi/models/driver/output/default_set.hpp>
#include <meltemi/models/driver/output/variable_names.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

namespace meltemi::driver::impl {
namespace {

void check_end(LayeredConfig& config, const RunSettings& settings) {
  const Timeline& timeline = settings.timeline;
  if (timeline.end < timeline.start) {
    if (config.is_valid("t_end")) {
      config.reject("t_end", fmt::format("is before {}, {}; both count from start_date",
                                         settings.restart_file ? "the checkpoint's time" : "t_start",
                                         to_string(timeline.start)));
    }
  } else if (const Duration last = timeline.time_at(timeline.last_step()); last != timeline.end) {
    config.findings().notice("The run is not a whole number of steps, so it ends at " + to_string(last) +
                             ".");
  }
}

std::string read_job_id(LayeredConfig& config) {
  if (!config.text("job_id").empty()) {
    if (!is_plain_name(config.text("job_id"))) config.reject("job_id", plain_name_rule);
    return config.text("job_id");
  }
  std::string joined;
  for (const auto& file : config.files()) joined += (joined.empty() ? "" : "_") + file.stem().string();
  return is_plain_name(joined) ? joined : "default_config";
}

FolderChoice read_folder(LayeredConfig& config, const std::string& job_id,
                         const std::optional<std::string>& option) {
  using Style = FolderChoice::Style;
  const std::string& given = config.text("output_dir");
  const bool replaces = config.text("output_dir_style") == "RemovePreexisting";
  if (option) {
    if (!given.empty()) config.no_effect("output_dir", "--output-dir is given");
    return {*option, replaces ? Style::replace : Style::keep};
  }
  return {given.empty() ? "output/" + job_id : user_path(given).string(),
          replaces ? Style::replace : Style::numbered};
}

// NetCDF takes a backslash for a slash, and is given the whole path.
void check_folder_path(const std::filesystem::path& folder, Findings& findings) {
  std::error_code ignored;
  const std::string path =
      std::filesystem::weakly_canonical(std::filesystem::absolute(folder, ignored), ignored);
  if (path.find('\\') != std::string::npos) {
    findings.error("the output folder " + path +
                   " has a backslash in its path, and NetCDF cannot write there; choose another");
  }
}

std::optional<std::array<int, 3>> read_output_points(LayeredConfig& config) {
  constexpr std::string_view key = "netcdf_interpolation_num_points";
  const Value& list = config.value(key);
  if (list.kind == Value::Kind::null) return std::nullopt;
  std::array<int, 3> points{};
  try {
    if (list.items.size() != points.size())
      throw InputError("expected [longitudes, latitudes, heights] or [x, y, z]");
    std::ranges::transform(list.items, points.begin(), [](const Value& item) {
      return std::stoi(conform(item, rules::whole(1, 20000)).text);
    });
  } catch (const InputError& error) {
    config.reject(key, error.what());
    return std::nullopt;
  }
  return points;
}

void note_unfinished_periods(const RunSettings& settings, Findings& findings) {
  for (const Diagnostic& diagnostic : settings.diagnostics) {
    if (diagnostic.reduction != Reduction::snapshot &&
        settings.timeline.next_event(diagnostic.period, 0) > settings.timeline.last_step()) {
      findings.notice(diagnostic.file_name() + " is not written: the run ends before its first period does.");
    }
  }
}

}  // namespace

std::vector<Diagnostic> RunSettings::all_diagnostics() const {
  std::vector<Diagnostic> all = diagnostics;
  if (default_set) {
    add_default_diagnostics(
        all, *default_set,
        default_set_span ? Timeline{timeline.start_date, {}, *default_set_span} : timeline);
  }
  return all;
}

std::int64_t RunSettings::first_record(const Diagnostic& diagnostic) const {
  // The run that wrote a checkpoint has recorded its state already.
  const bool at_start = diagnostic.reduction == Reduction::snapshot && !restart_file;
  return at_start ? 0 : timeline.next_event(diagnostic.period, 0);
}

RunSettings read_run_settings(LayeredConfig& config, const Plan& plan, const DefaultSet& default_set,
                              const std::optional<std::string>& output_dir, const Communicator& ranks) {
  RunSettings settings;
  settings.ranks = ranks;
  settings.timeline = {parse_date(config.text("start_date")), config.duration("t_start"),
                       config.duration("t_end"), config.duration("dt")};
  settings.provenance = {read_job_id(config), config.merged_yaml(), plan.parameters, config.text("model")};
  settings.folder = read_folder(config, settings.provenance.job_id, output_dir);
  check_folder_path(settings.folder.base, config.findings());
  if (config.flag("enable_diagnostics") && config.flag("output_default_diagnostics"))
    settings.default_set = default_set;
  plan_restart(config, settings);
  if (Timeline& timeline = settings.timeline;
      plan.step_is_chosen && timeline.earlier_time % timeline.dt != Duration::zero()) {
    choose_step(config, seconds(timeline.dt), timeline.earlier_time);
    timeline.dt = config.duration("dt");
    settings.provenance.config = config.merged_yaml();
  }
  check_end(config, settings);
  settings.checkpoints = parse_period(config.text("dt_save_state_to_disk"));
  if (!settings.finished && settings.checkpoints.kind != Period::Kind::never &&
      settings.timeline.next_event(settings.checkpoints, 0) > settings.timeline.last_step()) {
    config.no_effect("dt_save_state_to_disk",
                     "the run ends before a checkpoint is due, and writes one at its end");
  }
  settings.variables = plan.variables;
  settings.output_points = read_output_points(config);
  settings.at_model_levels = config.flag("netcdf_output_at_levels");
  if (config.flag("enable_diagnostics")) {
    settings.diagnostics = read_diagnostics(config.value("diagnostics"), plan, config.findings());
    if (!settings.finished) note_unfinished_periods(settings, config.findings());
    check_variable_names(settings.all_diagnostics(), config.findings());
  } else {
    if (!config.value("diagnostics").items.empty())
      config.no_effect("diagnostics", "enable_diagnostics is false");
    if (config.flag("output_default_diagnostics"))
      config.no_effect("output_default_diagnostics", "enable_diagnostics is false");
  }
  settings.compression = config.integer("netcdf_compression");
  settings.overlap_output = config.flag("overlap_output");
  if (!config.text("wall_time_limit").empty()) {
    // The clock's own unit overflows in 292 years.
    settings.deadline = std::chrono::steady_clock::now() +
                        std::min<Duration>(config.duration("wall_time_limit"), std::chrono::years(100));
  }
  settings.check_every = config.integer("check_nan_every");
  settings.check_conservation = config.flag("check_conservation");
  settings.log_progress = config.flag("log_progress");
  settings.log_to_file = config.flag("log_to_file");
  return settings;
}

void note_idle_settings(const RunSettings& settings, const ModelFacts& facts, Log& log) {
  if (const auto& points = settings.output_points) {
    const std::string key = "netcdf_interpolation_num_points";
    if (facts.horizontal_axes == 0) {
      if (settings.at_model_levels)
        log.notice(key + " has no effect: columns are written on their own levels.");
    } else if (settings.at_model_levels &&
               (*points)[2] != std::max<std::ptrdiff_t>(1, std::ssize(facts.faces) - 1)) {
      log.notice("The last number of " + key + " has no effect: fields are written on the model's levels.");
    }
    if (facts.horizontal_axes == 1 && (*points)[1] != 1)
      log.notice("The second number of " + key + " has no effect: the grid has no y axis.");
  }
  if (!settings.at_model_levels && facts.faces.empty())
    log.notice("netcdf_output_at_levels has no effect: the model has no levels.");
  if (!settings.check_conservation) return;
  if (facts.totals.empty()) log.notice("check_conservation has no effect: the model has no totals.");
  for (const Total& total : facts.totals) {
    if (!total.epsilons)
      log.notice("check_conservation does not test " + total.name +
                 ": the model does not conserve it exactly.");
  }
}

}  // namespace meltemi::driver::impl
