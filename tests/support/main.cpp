#include <Kokkos_Core.hpp>
#include <gtest/gtest.h>

#include <meltemi/layouts/launch/device.hpp>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();  // needs no device
  meltemi::start_device();
  const int status = RUN_ALL_TESTS();
  Kokkos::finalize();
  return status;
}
