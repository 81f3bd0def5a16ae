#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <gmock/gmock.h>

#include <meltemi/models/driver/job/job.hpp>

#include "../driver/scratch_folder.hpp"
#include "from_yaml.hpp"

namespace meltemi::atmosphere::impl {

using Cases = std::vector<std::pair<std::string, std::string>>;

struct Job {
  Blueprint blueprint;
  driver::impl::RunSettings run;
};

struct Reading {
  Job job;
  std::vector<std::string> notices;
};

inline Reading read(const driver::impl::LayeredConfig& layers) {
  const std::vector models = {definition_of_input(bundled())};
  driver::impl::Job job = driver::impl::read_job(models, layers);
  return {{read_blueprint(job.config, bundled()), job.run}, job.notices};
}

inline Reading read_text(std::string_view yaml) {
  driver::impl::LayeredConfig layers({});
  layers.add_text(yaml, "case");
  return read(layers);
}

inline Reading read_files(const std::vector<std::filesystem::path>& files) {
  driver::impl::LayeredConfig layers({});
  for (const auto& file : files) layers.add_file(file);
  return read(layers);
}

inline void expect_refusals(const Cases& cases) {
  for (const auto& entry : cases) {
    EXPECT_THAT(test::refusal([&] { read_text(entry.first); }), testing::HasSubstr(entry.second))
        << entry.first;
  }
}

// A model of a user's, which names a file and its variables.
inline driver::impl::Job read_users_job(const std::vector<std::string>& files,
                                        const std::string& variable = "q") {
  static std::vector<driver::Definition> models;
  models = {{.name = "mine",
             .keys = {driver::key("table", "~", driver::rules::file, "")},
             .variables = {{variable, "", "", "1"}}}};
  return driver::impl::read_job(models, driver::impl::JobOptions{.files = files});
}

}  // namespace meltemi::atmosphere::impl
