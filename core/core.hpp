#pragma once

// All of core: meshes, grids, fields, expressions, fused kernels and reductions.
#include <meltemi/core/broadcast/functions.hpp>
#include <meltemi/core/broadcast/geometric.hpp>
#include <meltemi/core/broadcast/packwise.hpp>
#include <meltemi/core/broadcast/table.hpp>
#include <meltemi/core/fields/interop.hpp>
#include <meltemi/core/kernels/assign.hpp>
#include <meltemi/core/kernels/column.hpp>
#include <meltemi/core/kernels/element.hpp>
#include <meltemi/core/kernels/plain_column.hpp>
#include <meltemi/core/kernels/state_sum.hpp>
#include <meltemi/core/meshes/cubed_sphere.hpp>
#include <meltemi/core/meshes/line.hpp>
#include <meltemi/core/meshes/rectangle.hpp>
#include <meltemi/core/reductions/by_member.hpp>
#include <meltemi/core/reductions/reduce.hpp>
#include <meltemi/core/reductions/survey.hpp>
#include <meltemi/core/spaces/terrain_grid.hpp>
