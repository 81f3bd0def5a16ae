#include <algorithm>
#include <array>

#include <meltemi/models/driver/interface/common_keys.hpp>

namespace meltemi::driver::impl {
namespace {

using namespace rules;

// clang-format off
constexpr auto table = std::to_array<Key>({
  key("dt", "600secs", step, "Length of a step. Where the default would be unstable, it is `auto`"),
  key("t_start", "0secs", duration, "Time of the initial state, after `start_date`"),
  key("t_end", "10days", duration, "Time to stop at, after `start_date`"),
  key("start_date", "20100101", date_rule, "Date of time zero"),
  key("strict_config", "true", flag, "Refuse an unknown key"),
  key("device", "auto", choice("auto CPUSingleThreaded CPUMultiThreaded CUDADevice"),
      "What the run must use; `auto` takes what the build has"),
  key("job_id", "~", text, "Name of the run; by default, the names of its config files"),
  key("output_dir", "~", text, "Folder for the runs of this job; by default, `output/<job_id>`"),
  key("output_dir_style", "ActiveLink", choice("ActiveLink RemovePreexisting"),
      "A new numbered folder for each run, or one that is reused"),
  key("enable_diagnostics", "true", flag, "Write fields at all"),
  key("output_default_diagnostics", "true", flag, "Write the default averages"),
  key("diagnostics", "[]", list_rule, "Further fields to write"),
  key("netcdf_interpolation_num_points", "~", list_rule, "Output grid, as `[longitudes, latitudes, heights]` or `[x, y, z]`"),
  key("netcdf_output_at_levels", "true", flag, "Write on the model's own levels, not at fixed heights"),
  key("netcdf_compression", "0", whole(0, 9), "Level at which the files are deflated, once the run ends; 0 leaves them as they are"),
  key("overlap_output", "true", flag, "Write records on another thread, while the model steps"),
  key("wall_time_limit", "~", duration, "Real time after which to stop with a checkpoint"),
  key("dt_save_state_to_disk", "Inf", period_rule, "Time between checkpoints; every run also ends with one"),
  key("restart_file", "~", text, "Checkpoint to continue"),
  key("detect_restart_file", "false", flag, "Continue this job from where it has got to"),
  key("check_nan_every", "50", whole(0), "Steps between searches for a blow-up, after the first 50 steps; 0 searches only at the start, the end and checkpoints"),
  key("check_conservation", "false", flag, "Exit with 1 if a total that the model conserves has drifted by more than rounding"),
  key("log_progress", "true", flag, "Show the progress line"),
  key("log_to_file", "false", flag, "Also write the messages to `<job_id>.log`"),
});
// clang-format on

void add_unless_present(std::vector<Key>& keys, const Key& key, bool in_front = false) {
  if (std::ranges::count(keys, key.name, &Key::name) == 0)
    keys.insert(in_front ? keys.begin() : keys.end(), key);
}

}  // namespace

std::span<const Key> common_keys() { return table; }

std::vector<Key> own_keys(const Definition& model) {
  std::string_view precisions = "Float32 Float64";
  if (!model.make_float32 != !model.make_float64) precisions = model.make_float32 ? "Float32" : "Float64";
  std::vector<Key> keys = model.keys;
  add_unless_present(keys,
                     key("FLOAT_TYPE", precisions.substr(0, precisions.find(' ')), choice(precisions),
                         "Precision of the state"),
                     true);
  keys.insert(keys.begin(), key("model", model.name, choice(model.name), "The equations to solve"));
  return keys;
}

std::vector<Key> keys_of(const Definition& model) {
  std::vector<Key> keys = own_keys(model);
  for (const Key& common : table) add_unless_present(keys, common);
  return keys;
}

}  // namespace meltemi::driver::impl
