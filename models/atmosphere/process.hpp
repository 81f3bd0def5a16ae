#pragma once

// All that a program needs to write a process of its own.
#include <meltemi/models/atmosphere/extensions.hpp>
#include <meltemi/models/atmosphere/process/setup.hpp>
#include <meltemi/models/driver/driver.hpp>
#include <meltemi/operators/operators.hpp>
