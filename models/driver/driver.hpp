#pragma once

// All that a program needs to run a model of its own from YAML.
#include <Kokkos_Core.hpp>

#include <meltemi/models/driver/fields/model.hpp>
#include <meltemi/models/driver/input/input_data.hpp>
#include <meltemi/models/driver/interface/definition.hpp>
#include <meltemi/models/driver/simulation/simulation.hpp>
#include <meltemi/models/driver/steppers/stepper.hpp>
