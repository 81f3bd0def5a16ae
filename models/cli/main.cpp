#include <meltemi/models/atmosphere/atmosphere.hpp>
#include <meltemi/models/shallow_water/shallow_water.hpp>

int main(int argc, char** argv) {
  using namespace meltemi;
  return driver::main(argc, argv, {atmosphere::definition(), shallow_water::definition()});
}
