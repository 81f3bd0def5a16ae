// Joins the driver to Kokkos and to the process.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include <Kokkos_Core.hpp>
#include <unistd.h>

#include <meltemi/layouts/launch/device.hpp>
#include <meltemi/layouts/launch/profile_table.hpp>
#include <meltemi/layouts/ranks/launcher.hpp>
#include <meltemi/layouts/storage/bandwidth.hpp>
#include <meltemi/models/driver/commands/commands.hpp>
#include <meltemi/models/driver/fields/model.hpp>
#include <meltemi/models/driver/job/summary.hpp>

namespace meltemi::driver {
namespace impl {
namespace {

class KokkosBackend final : public Backend {
 public:
  ~KokkosBackend() override {
    if (started_here_) Kokkos::finalize();
  }

  [[nodiscard]] std::string name() const override { return backend_name(); }
  [[nodiscard]] bool is_gpu() const override {
    return !Kokkos::SpaceAccessibility<Kokkos::DefaultExecutionSpace, Kokkos::HostSpace>::accessible;
  }
  [[nodiscard]] Communicator ranks() const override { return Communicator::world(); }
  std::string start(int threads) override {
    if (!Kokkos::is_initialized()) {
      start_device(threads);
      started_here_ = true;
    }
    return device_description();
  }
  [[nodiscard]] double free_bytes() const override { return static_cast<double>(free_device_bytes()); }

 private:
  bool started_here_ = false;
};

// Open MPI gives a rank a terminal of its own, even where the job's output goes to a file.
bool writes_to_terminal() {
  return isatty(STDOUT_FILENO) != 0 && std::getenv("OMPI_COMM_WORLD_SIZE") == nullptr;
}

// A device that has failed might not shut down, and HDF5's exit handler crashes on a file that could not be
// closed. Either would bury the message and the exit code.
[[noreturn]] void exit_at_once(int code) {
  std::cout.flush();
  std::fflush(nullptr);
  meltemi::impl::end_ranks(code);
  std::_Exit(code);
}

}  // namespace

ModelParts::Device device_calls(const Context& context) {
  return {backend_name(), context.communicator().size(), [context] { context.wait(); },
          [context] { context.restart_profile(true); },
          [context] { return profile_table(context.profile(), measure_copy_bandwidth()); }};
}

}  // namespace impl

int main(int argc, char** argv, const std::vector<Definition>& models) {
  // Otherwise HDF5 locks readers out of the output until the run ends.
  setenv("HDF5_USE_FILE_LOCKING", "FALSE", 0);
  // A limit on file size becomes a failed write, which is reported.
  std::signal(SIGXFSZ, SIG_IGN);
  impl::KokkosBackend backend;
  // If it returns on one rank, it does on all.
  const int code = meltemi::impl::agree_on_exit(
      impl::execute({std::filesystem::path(argv[0]).filename().string(), models, backend},
                    {argv + 1, argv + argc}, {std::cout, std::cerr, impl::writes_to_terminal()}));
  if (code == static_cast<int>(impl::Outcome::machine_failed)) impl::exit_at_once(code);
  return code;
}

}  // namespace meltemi::driver
