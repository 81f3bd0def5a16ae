#pragma once

#include <optional>
#include <span>

#include <meltemi/models/atmosphere/cases/case.hpp>
#include <meltemi/models/atmosphere/cases/tracer_patch.hpp>

namespace meltemi::atmosphere::impl {

/// What is removed of the initial state's departure from discrete hydrostatic balance.
enum class Balance : std::uint8_t { nothing, error_of_grid, all };

/// How a run starts.
struct Start {
  const Case* chosen = nullptr;
  Balance balance = Balance::all;
  std::optional<int> noise_seed{};
  ReadState read{};                    ///< That of the case, or of a checkpoint.
  std::vector<TracerPatch> tracers{};  ///< The first of the species.
};

/// Those that all cases share. The key `initial_condition` has no choices yet.
std::vector<driver::Key> start_keys();

/// Null if the chosen case has none.
std::shared_ptr<const Scenario> read_scenario(driver::Config& config, std::span<const Case> cases);

/// All but the tracers. It refers to one of the cases.
Start read_start(driver::Config& config, std::span<const Case> cases, Settings& settings);

}  // namespace meltemi::atmosphere::impl
