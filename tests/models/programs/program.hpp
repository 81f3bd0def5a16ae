#pragma once

#include <gmock/gmock.h>

#include <meltemi/models/atmosphere/atmosphere.hpp>
#include <meltemi/models/driver/netcdf/netcdf_file.hpp>
#include <meltemi/models/shallow_water/shallow_water.hpp>

#include "models/driver/scratch_folder.hpp"

namespace meltemi::test {

/// A model as a user would write it, in single precision, on the grid that its key `shape` names.
driver::Definition users_model();

/// Runs the real command line over the real models, within this process.
class Program {
 public:
  using Words = std::vector<std::string>;

  int command(Words arguments) {
    arguments.insert(arguments.begin(), "meltemi");
    std::vector<char*> argv;
    for (std::string& argument : arguments) argv.push_back(argument.data());
    testing::internal::CaptureStdout();
    testing::internal::CaptureStderr();
    const int code = driver::main(static_cast<int>(argv.size()), argv.data(), models);
    printed = testing::internal::GetCapturedStdout();
    complaint = testing::internal::GetCapturedStderr();
    return code;
  }

  /// Into the folder `name`.
  int run(const std::string& name, const std::string& yaml, const Words& assignments = {}) {
    Words arguments = {"run", folder.write("case.yml", yaml), "--output-dir", folder / name};
    for (const auto& assignment : assignments) arguments.insert(arguments.end(), {"--set", assignment});
    return command(arguments);
  }

  /// All records of a variable.
  [[nodiscard]] std::vector<double> values(const std::string& path, const std::string& variable) const {
    const driver::impl::NetcdfFile file(folder / path, driver::impl::NetcdfFile::Mode::read);
    const auto names = file.variable_names();
    const auto id = static_cast<int>(std::ranges::find(names, variable) - names.begin());
    return file.read_records(id, 0, file.shape(id).front());
  }

  /// An entry of a run's summary.json, as text.
  [[nodiscard]] std::string summary(const std::string& name, const std::string& entry) const {
    const std::string json = folder.read(name + "/summary.json");
    const std::string head = '"' + entry + "\": ";
    if (json.find(head) == std::string::npos) throw std::runtime_error(name + " has no " + entry);
    const std::size_t start = json.find(head) + head.size();
    return json.substr(start, json.find_first_of(",\n", start) - start);
  }

  std::vector<driver::Definition> models = {atmosphere::definition(), shallow_water::definition(),
                                            users_model()};
  ScratchFolder folder;
  std::string printed;
  std::string complaint;
};

}  // namespace meltemi::test
