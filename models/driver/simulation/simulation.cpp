#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/ranks/link.hpp>
#include <meltemi/models/driver/job/job.hpp>
#include <meltemi/models/driver/job/restart.hpp>
#include <meltemi/models/driver/simulation/simulation.hpp>
#include <meltemi/models/driver/simulation/stored_state.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::driver {

using impl::Saved;

struct Simulation::Parts {
  std::vector<Definition> definition{};  // The model's config refers to its keys.
  std::shared_ptr<impl::Runnable> owned_model{};
  impl::Runnable* model = nullptr;
  impl::RunSettings settings{};
  std::int64_t step = 0;
  std::vector<double> first_totals{};
  std::vector<std::string> notices{};
  std::map<std::string, std::unique_ptr<impl::Probe>> probes{};

  [[nodiscard]] Duration now() const { return settings.timeline.time_at(step); }

  void refuse_blow_up() const {
    if (const auto place = model->find_blow_up())
      throw BlowUp(fmt::format("the run blew up by the time {}: {}", impl::to_string(now()), *place));
  }

  /// Under their names, without the word that a checkpoint's label starts with.
  [[nodiscard]] std::vector<Saved> fields() const {
    std::vector<Saved> all = model->saved();
    std::erase_if(all, [](const Saved& item) { return item.shape.size() == 1; });
    for (Saved& item : all) item.label.erase(0, item.label.find(' ') + 1);
    return all;
  }

  [[nodiscard]] Saved field(const std::string& name) const {
    std::vector<std::string> names;
    for (const Saved& item : fields()) {
      if (item.label == name) return item;
      names.push_back(item.label);
    }
    throw InputError(fmt::format("There is no field '{}'; there are: {}", name, fmt::join(names, ", ")));
  }

  impl::Probe& probe(const std::string& short_name) {
    if (probes.contains(short_name)) return *probes.at(short_name);
    std::vector<std::string> names;
    for (const Variable& variable : settings.variables) names.push_back(variable.short_name);
    if (std::ranges::count(names, short_name) == 0) {
      throw InputError(fmt::format("There is no variable '{}'; this config has {}{}", short_name,
                                   fmt::join(names, ", "), impl::suggestion(short_name, names)));
    }
    auto made = model->probe(short_name, impl::Reduction::snapshot, {.native = true, .points = {}});
    return *(probes[short_name] = std::move(made));
  }
};

Simulation::Simulation(const Definition& model, const ConfigSource& config)
    : parts_(std::make_unique<Parts>()) {
  parts_->definition = {model};
  impl::LayeredConfig layers({});
  for (const std::string& file : config.files) layers.add_file(file);
  if (!config.yaml.empty()) layers.add_text(config.yaml, "yaml");
  impl::Job job = impl::read_job(parts_->definition, layers, {.ranks = Communicator::world()});
  for (const char* key :
       {"device", "output_dir", "output_dir_style", "enable_diagnostics", "output_default_diagnostics",
        "diagnostics", "netcdf_interpolation_num_points", "netcdf_output_at_levels", "netcdf_compression",
        "overlap_output", "wall_time_limit", "dt_save_state_to_disk", "check_conservation", "log_progress",
        "log_to_file"})
    job.config.no_effect(key, "only the command line reads it");
  if (job.run.finished) throw InputError("detect_restart_file: the job has finished; name a restart_file");
  parts_->notices = layers_of(job.config).findings().notices();
  parts_->owned_model = job.make_model();
  parts_->model = parts_->owned_model.get();
  parts_->settings = job.run;
  parts_->first_totals = parts_->model->budget();
  if (job.run.restart_file) restore(impl::Checkpoint(*job.run.restart_file, job.run.ranks));
}

Simulation::Simulation(impl::Runnable& model, const impl::RunSettings& settings)
    : parts_(std::make_unique<Parts>(
          Parts{.model = &model, .settings = settings, .first_totals = model.budget()})) {}

Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

const std::vector<std::string>& Simulation::notices() const { return parts_->notices; }
double Simulation::time() const { return seconds(parts_->now()); }
double Simulation::dt() const { return seconds(parts_->settings.timeline.dt); }
bool Simulation::has_ended() const { return parts_->now() >= parts_->settings.timeline.end; }

void Simulation::advance() {
  parts_->model->step(parts_->now(), parts_->settings.timeline.dt);
  ++parts_->step;
}

void Simulation::step(std::int64_t count) {
  if (count < 0) throw InputError("A simulation cannot step back; restore a checkpoint instead.");
  const int every = parts_->settings.check_every;
  for (std::int64_t k = 0; k < count; ++k) {
    advance();
    if (every > 0 && parts_->step % every == 0) parts_->refuse_blow_up();
  }
}

void Simulation::run_until(double time) {
  if (!(std::abs(time) < 9e12)) throw InputError(fmt::format("A simulation cannot run until {} s.", time));
  const Duration end(std::llround(1e6 * time));
  if (end <= parts_->now() - parts_->settings.timeline.dt) return step(-1);
  step(parts_->settings.timeline.step_reaching(end) - parts_->step);
  parts_->refuse_blow_up();
}

std::vector<std::string> Simulation::field_names() const {
  std::vector<std::string> names;
  for (const Saved& item : parts_->fields()) names.push_back(item.label);
  return names;
}

std::vector<double> Simulation::get(const std::string& field) const { return parts_->field(field).get(); }

void Simulation::set(const std::string& field, std::span<const double> values) {
  const Saved item = parts_->field(field);
  const std::size_t size = impl::size_of(item.shape);
  const std::size_t own = item.portion.layer > 0 ? size / item.portion.layer * item.portion.count : size;
  const auto on_any_rank = [&](bool holds) {
    return meltemi::impl::on_any_rank(parts_->settings.ranks, holds ? 1 : 0) != 0;
  };
  if (on_any_rank(values.size() != own))
    throw InputError(fmt::format("The field '{}' takes {} values, not {}.", field, own, values.size()));
  if (on_any_rank(!std::ranges::all_of(values, [](double x) { return std::isfinite(x); })))
    throw InputError(fmt::format("The values for the field '{}' are not all finite.", field));
  item.set(values);
  parts_->model->restored();
}

std::vector<double> Simulation::diagnostic(const std::string& short_name) {
  impl::Probe& probe = parts_->probe(short_name);
  probe.sample(0);
  const std::vector<double> by_level = probe.send()({});
  const auto& dimensions = probe.grid().dimensions;
  const std::size_t levels =
      !dimensions.empty() && dimensions.front().name == "z" ? dimensions.front().size : 1;
  const std::size_t columns = by_level.size() / levels;
  std::vector<double> by_column(by_level.size());
  for (std::size_t k = 0; k < by_level.size(); ++k)
    by_column[k % columns * levels + k / columns] = by_level[k];
  return by_column;
}

std::map<std::string, std::vector<double>> Simulation::coordinates(const std::string& short_name) {
  const impl::OutputGrid& grid = parts_->probe(short_name).grid();
  std::map<std::string, std::vector<double>> all;
  for (const impl::Coordinate& coordinate : grid.coordinates) {
    std::vector<double>& values = all[coordinate.variable.short_name] = coordinate.values;
    if (coordinate.dimension.empty() || coordinate.dimension == "z") continue;
    const impl::Portion own =
        grid.portion.layer > 0 ? grid.portion : impl::Portion{0, 0, grid.dimensions.back().size};
    values.clear();
    for (std::size_t k = own.first; k < own.first + own.count; ++k)
      values.push_back(coordinate.value_at ? coordinate.value_at(k) : coordinate.values[k]);
  }
  return all;
}

std::map<std::string, double> Simulation::drifts() const {
  const std::vector<double> now = parts_->model->budget();
  const std::vector<impl::Total> totals = parts_->model->facts().totals;
  std::map<std::string, double> drifts;
  for (std::size_t k = 0; k < totals.size(); ++k) {
    const double first = parts_->first_totals[k];
    const double size = std::max(std::abs(first), totals[k].scale ? std::abs(totals[k].scale()) : 0);
    drifts[totals[k].name] = (now[k] - first) / (size != 0 ? size : 1);
  }
  return drifts;
}

std::uint64_t Simulation::state_hash() const { return parts_->model->state_hash(); }

void Simulation::save(const std::filesystem::path& path) {
  parts_->refuse_blow_up();
  const Communicator& ranks = parts_->settings.ranks;
  if (meltemi::impl::on_any_rank(ranks, std::filesystem::exists(path) ? 1 : 0) != 0) {
    try {
      const impl::Checkpoint earlier(path, ranks);
    } catch (const InputError&) {
      throw InputError(path.string() + ": exists, and is no whole checkpoint; save under another name");
    }
  }
  save(path, {});
}

void Simulation::save(const std::filesystem::path& path, const std::vector<Saved>& more) {
  const impl::RunSettings& settings = parts_->settings;
  const impl::Timeline& timeline = settings.timeline;
  const impl::ModelFacts facts = parts_->model->facts();
  std::vector<Saved> items = impl::items_of_checkpoint(*parts_->model, parts_->first_totals);
  items.insert(items.end(), more.begin(), more.end());
  impl::write_checkpoint(settings.ranks, path,
                         {.model = settings.provenance.model,
                          .grid = facts.description,
                          .float_type = facts.single_precision ? "Float32" : "Float64",
                          .start_date = impl::to_string(timeline.start_date),
                          .time = parts_->now(),
                          .elapsed = timeline.earlier_time + parts_->step * timeline.dt,
                          .steps = timeline.earlier_steps + parts_->step,
                          .config = settings.provenance.config,
                          .parameters = settings.provenance.parameters},
                         items);
}

void Simulation::restore(const std::filesystem::path& path) {
  impl::RunSettings& settings = parts_->settings;
  // The first rank may still be writing it.
  meltemi::impl::on_any_rank(settings.ranks, 0);
  const impl::Checkpoint checkpoint(path, settings.ranks);
  const impl::CheckpointHeader& header = checkpoint.header();
  const auto expect = [&](const char* key, const std::string& saved, const std::string& own) {
    if (saved != own) checkpoint.refuse(fmt::format("has {}: {}, and this simulation {}", key, saved, own));
  };
  expect("model", header.model, settings.provenance.model);
  expect("FLOAT_TYPE", header.float_type, parts_->model->facts().single_precision ? "Float32" : "Float64");
  expect("start_date", header.start_date, impl::to_string(settings.timeline.start_date));
  restore(checkpoint);
  parts_->step = 0;
  if (const std::string notice = impl::move_to_checkpoint(header, settings); !notice.empty())
    parts_->notices.push_back(notice);
}

void Simulation::restore(const impl::Checkpoint& checkpoint) {
  const auto unused = impl::restore_state(checkpoint, *parts_->model, parts_->first_totals);
  if (!unused.empty())
    parts_->notices.push_back(
        fmt::format("This run has no use for the checkpoint's {}.", fmt::join(unused, ", ")));
}

}  // namespace meltemi::driver
