#include <meltemi/models/atmosphere/atmosphere.hpp>

int main(int argc, char** argv) {
  using namespace meltemi;
  return driver::main(argc, argv, atmosphere::definition());
}
