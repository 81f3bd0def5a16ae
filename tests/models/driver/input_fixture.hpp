#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <netcdf.h>

#include <meltemi/models/driver/input/lon_lat_variable.hpp>
#include <meltemi/models/driver/netcdf/coordinates.hpp>

#include "scratch_folder.hpp"

namespace meltemi::driver::impl {

using Texts = std::map<std::string, std::string>;

struct TestAxis {
  std::string name;
  std::vector<double> values;
  Texts texts{};
  bool is_unlimited = false;
  bool has_coordinate = true;
};

/// The coordinates of a value, by the names of their axes.
using At = std::map<std::string, double>;

inline std::vector<double> spaced(double first, double last, double step) {
  std::vector<double> values(static_cast<std::size_t>(std::lround((last - first) / step)) + 1);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = first + step * static_cast<double>(i);
  return values;
}

inline TestAxis lon(const std::vector<double>& values = spaced(0, 270, 90)) {
  return {"lon", values, {{"units", "degrees_east"}}};
}

inline TestAxis lat(const std::vector<double>& values = {-45, 45}) {
  return {"lat", values, {{"units", "degrees_north"}}};
}

inline std::vector<Coordinates> from_degrees(std::vector<Coordinates> places) {
  for (Coordinates& place : places) place = {place[0] * degree, place[1] * degree};
  return places;
}

inline auto is_bracket(std::size_t earlier, std::size_t later, double weight, double tolerance = 1e-12) {
  return testing::FieldsAre(earlier, later, testing::DoubleNear(weight, tolerance));
}

inline auto are_near(const std::vector<double>& expected, double tolerance = 1e-9) {
  return testing::Pointwise(testing::DoubleNear(tolerance), expected);
}

/// A file with the one variable q.
struct TestFile {
  std::vector<TestAxis> axes;
  std::function<double(const At&)> stored = [](const At&) { return 1.0; };
  std::map<std::string, double> numbers{};
  nc_type type = NC_DOUBLE;
  int format = NC_CLOBBER;
};

class InputFixture : public testing::Test {
 protected:
  void write(const TestFile& contents) {
    const auto ok = [](int status) { EXPECT_EQ(status, NC_NOERR) << nc_strerror(status); };
    const std::size_t rank = contents.axes.size();
    int file = 0, field = 0;
    ok(nc_create(source.file.c_str(), contents.format, &file));
    std::vector<int> dimensions(rank), coordinates(rank);
    std::vector<std::size_t> start(rank), shape, chunk;
    std::size_t size = 1;
    for (std::size_t i = 0; i < rank; ++i) {
      const TestAxis& axis = contents.axes[i];
      size *= shape.emplace_back(axis.values.size());
      chunk.push_back(std::min<std::size_t>(shape[i], 5));
      ok(nc_def_dim(file, axis.name.c_str(), axis.is_unlimited ? NC_UNLIMITED : shape[i], &dimensions[i]));
      if (!axis.has_coordinate) continue;
      ok(nc_def_var(file, axis.name.c_str(), NC_DOUBLE, 1, &dimensions[i], &coordinates[i]));
      for (const auto& [key, text] : axis.texts)
        ok(nc_put_att_text(file, coordinates[i], key.c_str(), text.size(), text.data()));
    }
    ok(nc_def_var(file, "q", contents.type, static_cast<int>(rank), dimensions.data(), &field));
    ok(nc_put_att_text(file, field, "units", 5, "Deg C"));
    for (const auto& [key, number] : contents.numbers)
      ok(nc_put_att_double(file, field, key.c_str(), key == "_FillValue" ? contents.type : NC_DOUBLE, 1,
                           &number));
    if (contents.format == NC_NETCDF4) {
      ok(nc_def_var_chunking(file, field, NC_CHUNKED, chunk.data()));
      ok(nc_def_var_deflate(file, field, 0, 1, 1));
    }
    ok(nc_enddef(file));

    std::vector<double> values(size);
    At at;
    for (std::size_t n = 0; n < size; ++n) {
      for (std::size_t i = rank, rest = n; i-- > 0; rest /= shape[i])
        at[contents.axes[i].name] = contents.axes[i].values[rest % shape[i]];
      values[n] = contents.stored(at);
    }
    for (std::size_t i = 0; i < rank; ++i) {
      if (contents.axes[i].has_coordinate)
        ok(nc_put_vara_double(file, coordinates[i], start.data(), &shape[i], contents.axes[i].values.data()));
    }
    ok(nc_put_vara_double(file, field, start.data(), shape.data(), values.data()));
    ok(nc_close(file));
  }

  /// TargetPoints are in degrees.
  [[nodiscard]] LonLatVariable open(const std::vector<Coordinates>& places = {{0, 0}}) const {
    return {source, from_degrees(places)};
  }

  LonLatVariable open_with(const TestAxis& axis) {
    write({{axis, lat(), lon()}, [&](const At& at) { return at.at(axis.name); }});
    return open();
  }

  template <class Action>
  void expect_refusal(const std::string& words, const Action& action) const {
    EXPECT_THAT(
        test::refusal(action),
        testing::AllOf(testing::HasSubstr(source.file.string()),
                       testing::HasSubstr("(variable " + source.variable + ")"), testing::HasSubstr(words)));
  }

  void expect_refused_axis(const TestAxis& axis, const std::string& words) {
    expect_refusal(words, [&] { return open_with(axis); });
  }

  void expect_refused_place(const Coordinates& place, const std::string& words) const {
    expect_refusal(words, [&] { return open({place}).read(0); });
  }

  test::ScratchFolder folder;
  InputSource source{.file = folder / "input.nc", .variable = "q"};
};

}  // namespace meltemi::driver::impl
