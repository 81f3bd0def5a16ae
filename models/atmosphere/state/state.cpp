#include <meltemi/models/atmosphere/state/state.hpp>
#include <meltemi/operators/dss/dss.hpp>

namespace meltemi::atmosphere {

template <class Grid>
void make_continuous(const State<Grid>& y) {
  dss(y);
}

#define MELTEMI_INSTANTIATE(Grid) template void make_continuous(const State<Grid>&);
MELTEMI_ATMOSPHERE_GRIDS(MELTEMI_INSTANTIATE)

}  // namespace meltemi::atmosphere
