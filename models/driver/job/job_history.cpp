#include <algorithm>
#include <cmath>
#include <fstream>
#include <iterator>
#include <sstream>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/files/checkpoint_names.hpp>
#include <meltemi/models/driver/job/job_history.hpp>
#include <meltemi/models/driver/time/period.hpp>

namespace meltemi::driver::impl {
namespace {

namespace fs = std::filesystem;

// A run, and those that have continued it in turn.
using Chain = std::vector<const EarlierRun*>;

constexpr Duration nowhere = Duration::min();

EarlierRun read_run(const fs::path& folder) {
  EarlierRun run{folder, std::nullopt, read_summary(folder), {}};
  for (const std::string& name : listed_files(folder)) {
    if (!name.ends_with(".yml")) continue;
    std::ostringstream text;
    text << std::ifstream(folder / name).rdbuf();
    // A full disk may have cut it short.
    if (SavedConfig config(text.str()); config.time("t_end")) run.config = std::move(config);
  }
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (const auto time = time_of_checkpoint(entry.path().filename().string()))
      run.checkpoints[Duration(std::llround(*time * 1e6))] = entry.path();
  }
  return run;
}

Duration end_of(const SavedConfig& config) { return config.time("t_end").value_or(nowhere); }
Duration end_of(const EarlierRun& run) { return run.config ? end_of(*run.config) : nowhere; }

bool is_finished(const EarlierRun& run) {
  return run.summary && run.summary->stopped_by.empty() && run.summary->outcome != Outcome::blew_up;
}

// One whose config is gone is given the benefit of the doubt.
bool matches(const EarlierRun& run, const SavedConfig& config) {
  return !run.config || config.matches(*run.config);
}

Duration last_checkpoint(const EarlierRun& run) {
  return run.checkpoints.empty() ? nowhere : run.checkpoints.rbegin()->first;
}

// How far a run takes a config on its way.
Duration reach(const EarlierRun& run, const SavedConfig& config) {
  // A run without steps holds only its initial state, which other settings may make differently.
  if (!matches(run, config) && run.config && last_checkpoint(run) == run.config->time("t_start"))
    return nowhere;
  // The results of a finished run stand, even if its checkpoints have been deleted.
  const bool suffices = is_finished(run) && !run.has_damage && end_of(run) >= end_of(config);
  return std::max(last_checkpoint(run), suffices ? end_of(run) : nowhere);
}

// Of two that reach as far, the later.
template <class Runs>
const EarlierRun* furthest(const Runs& runs, const SavedConfig& config) {
  const EarlierRun* best = nullptr;
  for (const EarlierRun* run : runs) {
    if (reach(*run, config) > nowhere && (best == nullptr || reach(*run, config) >= reach(*best, config)))
      best = run;
  }
  return best;
}

struct Choice {
  const EarlierRun* run = nullptr;    // To continue.
  const EarlierRun* rival = nullptr;  // That might be meant as well.
};

// The chains come in the order in which they were last run.
Choice choose(const std::vector<Chain>& chains, const SavedConfig& config) {
  std::vector<const EarlierRun*> tips;
  for (const Chain& chain : chains) {
    if (const EarlierRun* tip = furthest(chain, config)) tips.push_back(tip);
  }
  if (tips.empty()) return {};
  const EarlierRun* const latest = tips.back();
  const EarlierRun* const leader = furthest(tips, config);
  std::erase_if(tips, [&](const EarlierRun* tip) { return !matches(*tip, config); });
  if (tips.empty()) return {latest, leader == latest ? nullptr : leader};

  // A job that was started over and interrupted is not finished by what it had reached before.
  const EarlierRun* const best = furthest(tips, config);
  const bool is_repeat = tips.back() == latest && !is_finished(*latest) && end_of(*latest) == end_of(config);
  return {is_repeat && reach(*best, config) >= end_of(config) ? latest : best};
}

// The chain that a resuming run joins. Without a run to continue, it repeats an attempt that left no
// checkpoint.
std::vector<Chain>::iterator joined(std::vector<Chain>& chains, const EarlierRun* continued) {
  if (continued != nullptr)
    return std::ranges::find_if(chains,
                                [&](const Chain& chain) { return std::ranges::count(chain, continued) > 0; });
  if (chains.empty()) return chains.end();
  const auto& last = chains.back().back()->config;
  return !last || last->resumes_job() ? std::prev(chains.end()) : chains.end();
}

// Each run made its choice by the same rule, so the folders need not record it.
std::vector<Chain> chains_of(const std::vector<EarlierRun>& runs) {
  std::vector<Chain> chains;
  for (const EarlierRun& run : runs) {
    auto earlier = chains.end();
    if (!run.config) {
      if (!chains.empty()) earlier = std::prev(chains.end());
    } else if (run.config->resumes_job()) {
      earlier = joined(chains, choose(chains, *run.config).run);
    }
    if (earlier == chains.end()) {
      chains.emplace_back();
    } else {
      std::rotate(earlier, std::next(earlier), chains.end());
    }
    chains.back().push_back(&run);
  }
  return chains;
}

std::string describe(const EarlierRun& run) {
  return (run.checkpoints.empty() ? run.folder : run.checkpoints.rbegin()->second).string();
}

// One that was killed just after its last checkpoint has yet to run its checks and write its summary.
bool completes(const EarlierRun& run, const SavedConfig& config) {
  const bool lacks_verdict = !run.summary && end_of(run) == end_of(config);
  return reach(run, config) >= end_of(config) && !lacks_verdict;
}

}  // namespace

JobHistory::JobHistory(const FolderChoice& choice) {
  for (const fs::path& folder : earlier_runs(choice)) runs_.push_back(read_run(folder));
  std::ranges::reverse(runs_);
}

void JobHistory::forget(const fs::path& checkpoint) {
  for (EarlierRun& run : runs_) {
    if (std::erase_if(run.checkpoints, [&](const auto& entry) { return entry.second == checkpoint; }) > 0)
      run.has_damage = true;
  }
}

Resumption JobHistory::resumption(const SavedConfig& config) const {
  std::vector<Chain> chains = chains_of(runs_);
  const auto [run, rival] = choose(chains, config);
  if (rival != nullptr) {
    throw InputError(fmt::format(
        "no earlier run has these settings, and either of two could be meant: the most recent, {}, or the "
        "furthest, {}; name one as restart_file",
        describe(*run), describe(*rival)));
  }
  Resumption found;
  if (run != nullptr && completes(*run, config)) {
    found.finished = is_finished(*run) ? run->summary : Summary{};
    found.finished->folder = run->folder;
    if (run->config) found.changes = config.all_changes_since(*run->config);
    return found;
  }
  if (run != nullptr) found.checkpoint = run->checkpoints.rbegin()->second;
  const auto chain = joined(chains, run);
  if (chain == chains.end()) return found;
  const Duration start = run != nullptr ? last_checkpoint(*run) : nowhere;
  for (const EarlierRun* link : *chain) {
    if (run != nullptr && link < run) continue;
    if (!is_finished(*link)) {
      found.unfinished_runs.push_back(link->folder);
    } else if (end_of(*link) > start) {
      found.overlapped_runs.push_back(link->folder);
    }
  }
  return found;
}

}  // namespace meltemi::driver::impl
