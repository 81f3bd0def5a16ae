#include <algorithm>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/config/input_files.hpp>
#include <meltemi/models/driver/interface/common_keys.hpp>
#include <meltemi/models/driver/job/job.hpp>
#include <meltemi/models/driver/output/default_set.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::driver::impl {
namespace {

// Which keys there are depends on the model, so a wrong name for it is reported alone.
const Definition& chosen_model(std::span<const Definition> models, const LayeredConfig& layers) {
  if (models.empty()) throw InputError("this program defines no model");
  std::vector<std::string> names(models.size());
  std::ranges::transform(models, names.begin(), &Definition::name);
  const std::vector<Key> table = {key("model", "~", rules::text, "")};
  LayeredConfig config = layers.with_keys(table);
  if (config.text("model").empty()) return models.front();
  for (const Definition& model : models) {
    if (lower_case(model.name) == lower_case(config.text("model"))) return model;
  }
  config.reject("model", "expected " + one_of(names) + suggestion(config.text("model"), names));
  throw InputError(config.findings().report());
}

bool is_single_precision(const Job& job) { return job.config.text("FLOAT_TYPE") == "Float32"; }

double bytes_of_a_field(const Job& job) {
  return static_cast<double>(job.estimate.points) * (is_single_precision(job) ? 4 : 8);
}

}  // namespace

Job read_job(std::span<const Definition> models, const JobOptions& options) {
  LayeredConfig layers({});
  for (const auto& file : options.files) layers.add_file(file);
  for (const auto& assignment : options.assignments) layers.add_assignment(assignment);
  if (options.job_id) layers.add("job_id", {Value::Kind::scalar, *options.job_id, {}, {}, {"--job_id", 0}});
  if (options.output_dir && options.output_dir->empty()) layers.findings().error("--output-dir is empty");
  return read_job(models, layers, options);
}

Job read_job(std::span<const Definition> models, const LayeredConfig& layers, const JobOptions& options) {
  const Definition& model = chosen_model(models, layers);
  Config config(layers.with_keys(keys_of(model)));
  LayeredConfig& merged = layers_of(config);
  merged.check(config.flag("strict_config"));
  resolve_input_files(merged);
  Plan plan{model.variables};
  if (model.check) model.check(config, plan);
  if (config.text("dt") == "auto") {
    // A model cannot find its limit from a config that is wrong.
    if (!merged.findings().has_errors())
      config.reject("dt", "this model states no limit for its step; give a time");
    merged.findings().throw_errors();
  }
  reject_missing_files(merged);
  RunSettings run =
      read_run_settings(merged, plan, default_set_of(model, plan), options.output_dir, options.ranks);
  run.profile = options.profile;
  merged.findings().throw_errors();
  restart_file_of(config) = run.restart_file.value_or("");
  std::vector<std::string> notices = merged.findings().notices();
  Estimate estimate = model.estimate ? model.estimate(config) : Estimate{};
  if (const auto& points = run.output_points) {
    constexpr double weights_of_a_place = 150;
    estimate.bytes += 1.0 * (*points)[0] * (*points)[1] *
                      (weights_of_a_place + sizeof(double) * static_cast<double>(run.diagnostics.size()));
  }
  return {&model,         std::move(config), std::move(run), std::move(estimate), std::move(notices),
          plan.step_limit};
}

// This refuses runs, so what depends on the shape of the grid is counted low or left out.
double Job::least_bytes() const {
  constexpr double places_per_node = 0.5;  // On the default output grid; 0.75 for a sphere of degree 3.
  double fields = 0;
  for (const Diagnostic& diagnostic : run.all_diagnostics()) {
    if (std::ranges::count(estimate.at_all_points, diagnostic.short_name) == 0 ||
        diagnostic.on_pressure_levels || run.first_record(diagnostic) == Timeline::never)
      continue;
    if (diagnostic.reduction != Reduction::snapshot)
      fields += diagnostic.reduction == Reduction::average ? 2 : 1;
    if (diagnostic.writer != Writer::netcdf) {
      fields += 1;
    } else if (!run.output_points) {
      fields += places_per_node;
    }
  }
  return estimate.bytes + fields * bytes_of_a_field(*this);
}

// Each file has a buffer for its record. An extreme takes a field, and an average up to four.
double Job::most_bytes_of_diagnostics() const {
  double fields = 0;
  for (const Diagnostic& diagnostic : run.all_diagnostics()) {
    fields += diagnostic.reduction == Reduction::snapshot ? 1 : 2;
    if (diagnostic.reduction == Reduction::average) fields += diagnostic.on_pressure_levels ? 3 : 2;
  }
  return fields * bytes_of_a_field(*this);
}

std::shared_ptr<Runnable> Job::make_model() const {
  const bool single_precision = is_single_precision(*this);
  const Definition::Maker& make = single_precision ? definition->make_float32 : definition->make_float64;
  const std::string member = single_precision ? "make_float32" : "make_float64";
  if (!make) throw InputError("the definition of " + definition->name + " lacks " + member);
  std::shared_ptr<Runnable> model = make(config);
  if (model->facts().single_precision != single_precision)
    throw InputError(member + " of " + definition->name + " gives a state of the other precision");
  return model;
}

}  // namespace meltemi::driver::impl
