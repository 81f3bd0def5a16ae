#pragma once

// All that a program needs to run a model of its own from YAML.
#include <meltemi/models/driver/definition.hpp>
#include <meltemi/models/driver/input/input_data.hpp>
#include <meltemi/models/driver/model.hpp>
#include <meltemi/models/driver/steppers/stepper.hpp>
