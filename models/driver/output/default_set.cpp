#include <algorithm>

#include <meltemi/models/driver/output/default_set.hpp>

namespace meltemi::driver::impl {
namespace {

using namespace std::chrono_literals;

Period default_period(const Timeline& timeline) {
  const Duration span = timeline.end - timeline.start + timeline.earlier_time - timeline.dt;
  if (span >= 90 * 24h) return Period::every_months(1);
  if (span >= 30 * 24h) return Period::every(10 * 24h);
  if (span >= 24h) return Period::every(24h);
  if (span >= 1h) return Period::every(1h);
  return {};
}

}  // namespace

DefaultSet default_set_of(const Definition& model, const Plan& plan) {
  DefaultSet set = model.default_set.value_or(DefaultSet{});
  if (!model.default_set) {
    for (const Variable& variable : plan.variables) set.averages.push_back(variable.short_name);
  }
  const auto is_absent = [&](const std::string& name) {
    return std::ranges::count(plan.variables, name, &Variable::short_name) == 0 ||
           std::ranges::count(plan.only_on_request, name) > 0;
  };
  std::erase_if(set.averages, is_absent);
  std::erase_if(set.extremes, is_absent);
  std::erase_if(set.snapshots, is_absent);
  return set;
}

void add_default_diagnostics(std::vector<Diagnostic>& diagnostics, const DefaultSet& set,
                             const Timeline& timeline) {
  const auto offer = [&](const Diagnostic& diagnostic) {
    if (with_same_file(diagnostics, diagnostic) == nullptr) diagnostics.push_back(diagnostic);
  };
  for (const auto& name : set.snapshots) offer({.short_name = name, .period = {}});
  const Period period = default_period(timeline);
  if (period.kind == Period::Kind::never) return;
  const auto add = [&](const std::string& name, Reduction reduction) {
    Diagnostic diagnostic{.short_name = name, .period = period, .reduction = reduction};
    const bool varies_fast = std::ranges::count(set.sampled_hourly, name) > 0;
    if (period.kind == Period::Kind::months || period.length > 24h) {
      diagnostic.sampling = Period::every(varies_fast ? 1h : 6h);
    } else if (period.length == 24h && !varies_fast) {
      diagnostic.sampling = Period::every(30min);
    }
    offer(diagnostic);
  };
  for (const auto& name : set.averages) add(name, Reduction::average);
  for (const auto& name : set.extremes) {
    add(name, Reduction::minimum);
    add(name, Reduction::maximum);
  }
}

}  // namespace meltemi::driver::impl
