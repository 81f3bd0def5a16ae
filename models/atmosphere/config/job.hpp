#pragma once

#include <cstdint>

#include <meltemi/models/atmosphere/config/settings.hpp>
#include <meltemi/models/driver/config/config.hpp>
#include <meltemi/models/driver/run/run_settings.hpp>

namespace meltemi::atmosphere {

/// What a config asks to run on.
enum class Device : std::uint8_t { any, one_cpu_thread, cpu, gpu };

/// All that a config says.
struct Job {
  Settings settings;
  driver::RunSettings run;
  Device device = Device::any;
};

/// Reads a config over keys(). Throws an InputError that lists every problem; notices are left in the config.
Job read_job(driver::Config& config);

}  // namespace meltemi::atmosphere
