#include <algorithm>
#include <array>
#include <fstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <meltemi/models/driver/files/version.hpp>
#include <meltemi/models/driver/job/progress.hpp>
#include <meltemi/models/driver/job/summary.hpp>

namespace meltemi::driver::impl {
namespace {

constexpr std::array<std::string_view, 5> outcomes = {"done", "check_failed", "bad_input", "blew_up",
                                                      "machine_failed"};

}  // namespace

double Summary::ms_per_step() const {
  return steps > 0 ? 1e3 * stepping_seconds / static_cast<double>(steps) : 0;
}

double Summary::sypd() const { return years_per_day(simulated, wall_seconds); }

std::string to_json(const Summary& summary, const ModelFacts& facts, const std::string& job_id) {
  nlohmann::ordered_json json;
  json["job_id"] = job_id;
  json["version"] = std::string(version());
  json["outcome"] =
      summary.stopped_by.empty() ? outcomes.at(static_cast<std::size_t>(summary.outcome)) : "stopped";
  if (!summary.stopped_by.empty()) json["stopped_by"] = summary.stopped_by;
  if (!summary.failure.empty()) json["failure"] = summary.failure;
  if (!summary.restart_file.empty()) json["restart_file"] = summary.restart_file.string();
  json["model"] = facts.description;
  json["backend"] = facts.backend;
  json["ranks"] = facts.ranks;
  json["float_type"] = facts.single_precision ? "Float32" : "Float64";
  json["points"] = facts.points;
  json["steps"] = summary.steps;
  json["simulated_seconds"] = seconds(summary.simulated);
  json["wall_seconds"] = summary.wall_seconds;
  json["output_seconds"] = summary.output_seconds;
  json["ms_per_step"] = summary.ms_per_step();
  json["sypd"] = summary.sypd();
  json["state_hash"] = fmt::format("{:016x}", summary.state_hash);
  json["mass_drift"] = nullptr;
  json["energy_drift"] = nullptr;
  for (std::size_t k = 0; k < facts.totals.size(); ++k)
    json[facts.totals[k].name + "_drift"] = summary.drifts.at(k);
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

std::optional<Summary> read_summary(const std::filesystem::path& folder) {
  Summary summary;
  summary.folder = folder;
  try {
    const auto json = nlohmann::json::parse(std::ifstream(folder / summary_name));
    const auto* const outcome = std::ranges::find(outcomes, json.at("outcome").get<std::string>());
    if (outcome != outcomes.end()) summary.outcome = static_cast<Outcome>(outcome - outcomes.begin());
    summary.stopped_by = json.value("stopped_by", "");
    summary.failure = json.value("failure", "");
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
  return summary;
}

void report(const Summary& summary, const ModelFacts& facts, Log& log) {
  const char* ending = summary.stopped_by.empty() ? "Finished" : "Stopped after";
  if (summary.outcome == Outcome::blew_up) ending = "Blew up after";
  log.line(fmt::format("{} {} steps in {:.2f} s ({:.2f} s of output): {:.4g} ms a step, {:.4g} SYPD", ending,
                       summary.steps, summary.wall_seconds, summary.output_seconds, summary.ms_per_step(),
                       summary.sypd()));
  std::vector<std::string> drifts;
  for (std::size_t k = 0; k < facts.totals.size(); ++k)
    drifts.push_back(fmt::format("{} {:.1e}", facts.totals[k].name, summary.drifts[k]));
  if (!drifts.empty()) log.line(fmt::format("Relative drift: {}", fmt::join(drifts, ", ")));
}

}  // namespace meltemi::driver::impl
