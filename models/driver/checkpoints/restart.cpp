#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/ranks/link.hpp>
#include <meltemi/models/driver/checkpoints/checkpoint_file.hpp>
#include <meltemi/models/driver/checkpoints/names.hpp>
#include <meltemi/models/driver/checkpoints/restart.hpp>
#include <meltemi/models/driver/config/common_keys.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

namespace meltemi::driver::impl {
namespace {

// The keys of a merged config that bear on the solution.
std::map<std::string, std::string> model_settings(const std::string& merged_yaml) {
  std::map<std::string, std::string> settings;
  std::istringstream lines(merged_yaml);
  for (std::string line; std::getline(lines, line);) {
    const auto colon = line.find(": ");
    if (colon == std::string::npos || line.starts_with(' ')) continue;
    const std::string key = line.substr(0, colon);
    if (key == "dt" || std::ranges::count(common_keys(), key, &Key::name) == 0)
      settings[key] = line.substr(colon + 2);
  }
  return settings;
}

void note_changes(const CheckpointHeader& header, const Provenance& now, Findings& findings) {
  auto before = model_settings(header.config);
  std::vector<std::string> changes;
  for (const auto& [key, value] : model_settings(now.config)) {
    if (before[key] != value)
      changes.push_back(fmt::format("{} was {}", key, before[key].empty() ? "not set" : before[key]));
  }
  if (header.parameters != now.parameters) changes.emplace_back("the parameters were others");
  if (!changes.empty())
    findings.notice(fmt::format("The checkpoint's run had other settings: {}.", fmt::join(changes, ", ")));
}

void continue_from(const Checkpoint& checkpoint, LayeredConfig& config, RunSettings& settings) {
  const CheckpointHeader& header = checkpoint.header();
  if (header.model != config.text("model"))
    checkpoint.refuse("is of the model " + header.model + ", not " + config.text("model"));
  for (const auto& [key, saved] :
       {std::pair{"FLOAT_TYPE", header.float_type}, {"start_date", header.start_date}}) {
    if (saved != config.text(key)) config.reject(key, "the checkpoint has " + saved);
  }
  Timeline& timeline = settings.timeline;
  if (timeline.start != header.time - header.elapsed)
    config.no_effect("t_start", "the checkpoint gives the time");
  timeline.start = header.time;
  timeline.earlier_time = header.elapsed;
  timeline.earlier_steps = header.steps;
  // The last step of a finished run may have passed t_end.
  if (timeline.end < timeline.start && timeline.end > timeline.start - timeline.dt)
    timeline.end = timeline.start;
  note_changes(header, settings.provenance, config.findings());

  if (settings.folder.style == FolderChoice::Style::replace) {
    settings.folder.style = FolderChoice::Style::keep;
    config.no_effect("output_dir_style", "a run that continues another keeps its files");
  }
}

// Each rank has searched for itself, and a file system may not show them all the same files.
void check_ranks_agree(const RunSettings& settings) {
  const std::size_t found = std::filesystem::hash_value(settings.restart_file.value_or(""));
  const auto all = meltemi::impl::from_each_rank(settings.ranks, found);
  if (std::ranges::count(all, found) == std::ssize(all)) return;
  throw MachineError("the ranks do not all find the same checkpoint in " + settings.folder.base.string() +
                     "; use a folder that all of them share");
}

std::vector<Saved> initial_budget(const RunState& state, const ModelFacts& facts) {
  std::vector<Saved> items;
  for (std::size_t k = 0; k < facts.totals.size(); ++k)
    items.push_back(Saved::numbers("initial " + facts.totals[k].name, {&state.initial_budget[k], 1}));
  return items;
}

// What a grid's description leaves open.
struct Heights {
  std::string label;
  std::vector<double> values;
  Portion portion{};

  Saved saved() {
    Saved item = Saved::numbers(label, values);
    item.portion = portion;
    if (portion.layer > 0) item.shape.front().size = portion.layer;
    return item;
  }
};

std::vector<Heights> grid_heights(const Runnable& model) {
  const ModelFacts facts = model.facts();
  std::vector<Heights> heights;
  if (!facts.faces.empty()) heights.push_back({"grid faces", facts.faces});
  if (facts.ground.layer > 0) heights.push_back({"grid ground", model.ground(), facts.ground});
  return heights;
}

// Two builds may round heights differently, so those are compared as numbers.
void check_grid(const Checkpoint& checkpoint, const Runnable& model) {
  const ModelFacts facts = model.facts();
  const auto without_ground = [](const std::string& text) {
    return text.substr(0, text.find(" ground from "));
  };
  if (without_ground(checkpoint.header().grid) != without_ground(facts.description)) {
    checkpoint.refuse(
        fmt::format("is of another grid; use the settings that it was written with\n"
                    "  checkpoint: {}\n  this run:   {}",
                    checkpoint.header().grid, facts.description));
  }
  for (Heights& kept : grid_heights(model)) {
    const std::vector<double> heights = kept.values;
    checkpoint.restore(kept.saved());
    const std::vector<double>& saved = kept.values;
    const double tolerance =
        (facts.single_precision ? 1e-6 : 1e-9) * (facts.faces.back() - facts.faces.front());
    for (std::size_t k = 0; k < saved.size(); ++k) {
      if (std::abs(saved[k] - heights[k]) <= tolerance) continue;
      checkpoint.refuse(
          fmt::format("is of another grid: height {} of the {} is {:.10g} m there, and {:.10g} m in this run",
                      kept.portion.first + k, kept.label, saved[k], heights[k]));
    }
  }
}

}  // namespace

void plan_restart(LayeredConfig& config, RunSettings& settings) {
  const bool is_named = !config.text("restart_file").empty();
  if (is_named) {
    settings.restart_file = user_path(config.text("restart_file"));
    if (config.flag("detect_restart_file")) config.no_effect("detect_restart_file", "restart_file is given");
  } else if (config.flag("detect_restart_file")) {
    settings.resumes_job = true;
    settings.restart_file = newest_checkpoint(settings.folder);
    check_ranks_agree(settings);
    if (!settings.restart_file)
      config.findings().notice(settings.folder.base.string() +
                               " holds no checkpoint, so the run starts afresh.");
  }
  if (!settings.restart_file) return;
  try {
    continue_from(Checkpoint(*settings.restart_file, settings.ranks), config, settings);
  } catch (const InputError& error) {
    config.findings().error(
        fmt::format("{}: {}", is_named ? "restart_file" : "detect_restart_file", error.what()));
  }
}

void save(const RunState& state, const RunSettings& settings, std::int64_t step, OutputFolder* folder) {
  // A run that continues from here will not write the records so far again.
  state.recorder.flush();
  const ModelFacts facts = state.model.facts();
  std::vector<Saved> items = state.model.saved();
  auto grid = grid_heights(state.model);
  for (Heights& heights : grid) items.push_back(heights.saved());
  for (const auto& more : {initial_budget(state, facts), state.recorder.saved()})
    items.insert(items.end(), more.begin(), more.end());
  const Timeline& timeline = settings.timeline;
  write_checkpoint(settings.ranks, folder,
                   {.model = settings.provenance.model,
                    .grid = facts.description,
                    .float_type = facts.single_precision ? "Float32" : "Float64",
                    .start_date = to_string(timeline.start_date),
                    .time = timeline.time_at(step),
                    .elapsed = timeline.earlier_time + step * timeline.dt,
                    .steps = timeline.earlier_steps + step,
                    .config = settings.provenance.config,
                    .parameters = settings.provenance.parameters},
                   items);
}

void restore(const RunState& state, const RunSettings& settings, Log& log) {
  const Checkpoint checkpoint(settings.restart_file.value(), settings.ranks);
  const ModelFacts facts = state.model.facts();
  check_grid(checkpoint, state.model);
  std::vector<std::string> unused = checkpoint.labels();
  std::erase_if(
      unused, [](const auto& label) { return !label.starts_with("state ") && !label.starts_with("held "); });
  for (const auto& items : {state.model.saved(), initial_budget(state, facts)}) {
    for (const Saved& item : items) {
      checkpoint.restore(item);
      std::erase(unused, item.label);
    }
  }
  state.model.restored();
  const std::vector<std::string> afresh = state.recorder.restore(checkpoint);

  log.line(fmt::format("Continuing from {}, at {}", settings.restart_file->string(),
                       to_string(settings.timeline.start)));
  if (!unused.empty())
    log.notice(fmt::format("This run has no use for the checkpoint's {}.", fmt::join(unused, ", ")));
  if (!afresh.empty()) {
    log.notice(fmt::format(
        "The checkpoint's run did not write these in the same way, so their first period starts now: {}.",
        fmt::join(afresh, ", ")));
  }
}

}  // namespace meltemi::driver::impl
