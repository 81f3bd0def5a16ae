#include <meltemi/layouts/launch/spinning.hpp>
#include <meltemi/models/atmosphere/atmosphere.hpp>
#include <meltemi/models/shallow_water/shallow_water.hpp>

int main(int argc, char** argv) {
  using namespace meltemi;
  impl::restart_with_short_spins(argv);
  return driver::main(argc, argv, {atmosphere::definition(), shallow_water::definition()});
}
