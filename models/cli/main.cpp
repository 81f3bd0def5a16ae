#include <csignal>
#include <cstdlib>
#include <iostream>

#include <unistd.h>

#include <meltemi/models/cli/command_line.hpp>
#include <meltemi/models/driver/run/summary.hpp>

int main(int argc, char** argv) {
  // Otherwise HDF5 locks readers out of the output until the run ends.
  setenv("HDF5_USE_FILE_LOCKING", "FALSE", 0);
  // A limit on file size becomes a failed write, which is reported.
  std::signal(SIGXFSZ, SIG_IGN);
  const int code =
      meltemi::cli::execute({argv + 1, argv + argc}, {std::cout, std::cerr, isatty(STDOUT_FILENO) != 0});
  if (code == static_cast<int>(meltemi::driver::Outcome::machine_failed)) {
    // HDF5's exit handler crashes on a file that could not be closed, which would hide the exit code.
    std::cout.flush();
    std::_Exit(code);
  }
  return code;
}
