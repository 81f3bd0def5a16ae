#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <meltemi/models/driver/run/checks.hpp>

namespace meltemi::driver::impl {

void check_conservation(Summary& summary, const ModelFacts& facts, std::int64_t steps) {
  const double epsilon =
      facts.single_precision ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
  std::vector<std::string> failures;
  for (std::size_t k = 0; k < facts.totals.size(); ++k) {
    const auto& [name, epsilons, scale] = facts.totals[k];
    if (!epsilons) continue;
    // In a steady state, each step may round the same way.
    const double limit = (*epsilons + static_cast<double>(steps)) * epsilon;
    if (std::abs(summary.drifts[k]) <= limit) continue;
    failures.push_back(fmt::format("{} drifted by {:.2e} (limit {:.2e})", name, summary.drifts[k], limit));
  }
  if (failures.empty()) return;
  summary.outcome = Outcome::check_failed;
  summary.failure = fmt::format("check_conservation failed: {}", fmt::join(failures, ", "));
}

void run_checks(Summary& summary, const ModelFacts& facts, Log& log) {
  for (const auto& [name, test] : facts.checks) {
    const Verdict verdict = test();
    if (verdict.passed) {
      log.line(name + ": " + verdict.report);
      continue;
    }
    summary.outcome = Outcome::check_failed;
    summary.failure += (summary.failure.empty() ? "" : "\n") + name + " failed: " + verdict.report;
  }
}

}  // namespace meltemi::driver::impl
