#pragma once

#include <meltemi/models/driver/config/layered_config.hpp>

namespace meltemi::driver::impl {

/// Gives `dt` the longest round value of at most `safe` seconds on which the config's periods fall, and also
/// the time that earlier runs have `elapsed`.
void choose_step(LayeredConfig& config, double safe, Duration elapsed = {});

/// To three digits, rounded down.
std::string limit_in_words(double seconds);

}  // namespace meltemi::driver::impl
