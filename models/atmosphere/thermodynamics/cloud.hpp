#pragma once

#include <meltemi/models/atmosphere/thermodynamics/thermodynamics.hpp>

namespace meltemi::atmosphere {

/// The cloud of a cell, without rain and snow. Amounts are per mass of the whole cell's air.
template <class Number>
struct Cloud {
  Number fraction, liquid, ice;
};

namespace impl {

/// Of the diagnosed state y. Without `subgrid_cover` a cell is clear or full.
template <class Grid>
void diagnose_cloud(const CenterField<Cloud<typename Grid::Real>, Grid>& cloud,
                    const Thermodynamics<Grid>& thermo, const State<Grid>& y, bool subgrid_cover);

}  // namespace impl

}  // namespace meltemi::atmosphere
