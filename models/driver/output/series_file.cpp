#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/files/folder.hpp>
#include <meltemi/models/driver/files/version.hpp>
#include <meltemi/models/driver/netcdf/netcdf_file.hpp>
#include <meltemi/models/driver/output/series_file.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

namespace meltemi::driver::impl {
namespace {

constexpr double fill_value = 1e20;

std::string_view cell_method(Reduction reduction) {
  switch (reduction) {
    case Reduction::average:
    case Reduction::covariance:
      return "mean";
    case Reduction::variance:
      return "variance";
    case Reduction::minimum:
      return "minimum";
    case Reduction::maximum:
      return "maximum";
    case Reduction::snapshot:
      break;
  }
  return "point";
}

std::string_view method_in_space(Across mean) {
  return mean == Across::nothing ? "" : (mean == Across::rows ? " longitude: mean" : " area: mean");
}

std::string long_name(const SeriesHeader& header) {
  const Diagnostic& diagnostic = header.diagnostic;
  if (diagnostic.reduction == Reduction::snapshot) return header.variable.long_name + ", instantaneous";
  return fmt::format("{}, {} ({})", header.variable.long_name,
                     diagnostic.with.empty() ? cell_method(diagnostic.reduction) : "covariance",
                     to_string(diagnostic.period));
}

std::size_t record_bytes(const SeriesHeader& header) {
  return size_of(header.grid.dimensions) * (header.single_precision ? sizeof(float) : sizeof(double));
}

// Not compressed while it grows: deflating a record takes far longer than a GPU needs to compute it.
class NetcdfSeries final : public SeriesFile {
 public:
  NetcdfSeries(const std::filesystem::path& path, const SeriesHeader& header)
      : path_(path),
        file_(path.string() + partial_ending, NetcdfFile::Mode::create_classic, record_bytes(header)),
        record_size_(size_of(header.grid.dimensions)),
        has_gaps_(header.grid.has_gaps) {
    describe_run(header);
    std::vector<int> dimensions = {define_time(header)};
    std::map<std::string, int> by_name;
    for (const Dimension& dimension : header.grid.dimensions) {
      dimensions.push_back(by_name[dimension.name] = file_.add_dimension(dimension.name, dimension.size));
    }
    std::vector<int> coordinates;
    coordinates.reserve(header.grid.coordinates.size());
    std::map<int, std::span<const double>> cells;
    for (const Coordinate& coordinate : header.grid.coordinates) {
      coordinates.push_back(define_coordinate(coordinate, by_name));
      if (coordinate.bounds.empty()) continue;
      const int id = define_bounds(coordinates.back(), coordinate.dimension, by_name[coordinate.dimension]);
      cells[id] = coordinate.bounds;
    }
    if (header.grid.heights) {
      // Not listed as a coordinate, since CDO cannot use one that spans the levels.
      const std::string true_height = "z_physical";
      heights_ = file_.add_variable(true_height, {dimensions.begin() + 1, dimensions.end()},
                                    header.single_precision);
      describe(heights_, {true_height, "", "altitude", "m"}, "Altitude of the point");
      file_.set_attribute(heights_, "positive", "up");
    }
    define_data(header, dimensions);
    file_.end_definitions();
    for (std::size_t i = 0; i < coordinates.size(); ++i)
      write_coordinate(coordinates[i], header.grid.coordinates[i]);
    for (const auto& [id, bounds] : cells) file_.write(id, bounds);
  }

  ~NetcdfSeries() override {
    try {
      drop_unfinished_record();
    } catch (const std::exception&) {
      // Only a run that is already failing ends inside a record, and it reports its own error.
    }
  }

  void add_heights(std::size_t first, std::span<const double> values) override {
    file_.write_from(heights_, first, values);
  }

  void append(Duration from, Duration to, std::size_t first, std::span<const double> values) override {
    std::vector<double> filled;
    if (has_gaps_) {
      filled.assign(values.begin(), values.end());
      std::ranges::replace_if(filled, [](double value) { return std::isnan(value); }, fill_value);
      values = filled;
    }
    inside_record_ = true;
    try {
      if (first == 0) file_.write_record(time_, records_, std::array{seconds(from)});
      if (first == 0 && bounds_)
        file_.write_record(*bounds_, records_, std::array{seconds(from), seconds(to)});
      file_.write_from(data_, records_ * record_size_ + first, values);
      if (first + values.size() < record_size_) return;
      file_.flush();
    } catch (const MachineError&) {
      drop_unfinished_record();
      throw;
    }
    inside_record_ = false;
    if (records_++ == 0) file_.rename(path_);
    if (record_size_ >= piece_size) start_writing_to_disk(path_);
  }

 private:
  // Closing would count the part of a record as a whole one.
  void drop_unfinished_record() {
    if (!std::exchange(inside_record_, false)) return;
    file_.abandon();
    if (records_ > 0) keep_first_records(path_, records_);
  }

  void describe_run(const SeriesHeader& header) {
    const auto set = [&](const char* name, std::string_view text) {
      file_.set_attribute(NetcdfFile::global, name, text);
    };
    set("Conventions", "CF-1.8");
    set("title", header.provenance.job_id);
    set("source", fmt::format("Meltemi {}", version()));
    set("history", "meltemi run");
    set("meltemi_version", version());
    set("meltemi_config", header.provenance.config);
    set("meltemi_parameters", header.provenance.parameters);
  }

  void describe(int id, const Variable& variable, const std::string& long_name) {
    file_.set_attribute(id, "long_name", long_name);
    file_.set_attribute(id, "standard_name", variable.standard_name);
    file_.set_attribute(id, "units", variable.units);
  }

  int define_time(const SeriesHeader& header) {
    const int dimension = file_.add_dimension("time", NetcdfFile::unlimited);
    time_ = file_.add_variable("time", {dimension});
    describe(time_, {"time", "", "time", "seconds since " + to_string(header.start_date)}, "Time");
    file_.set_attribute(time_, "calendar", "proleptic_gregorian");
    file_.set_attribute(time_, "axis", "T");
    if (header.diagnostic.reduction != Reduction::snapshot) bounds_ = define_bounds(time_, "time", dimension);
    return dimension;
  }

  int define_bounds(int coordinate, const std::string& name, int dimension) {
    if (!both_ends_) both_ends_ = file_.add_dimension("nv", 2);
    const std::string bounds = name + "_bnds";
    file_.set_attribute(coordinate, "bounds", bounds);
    return file_.add_variable(bounds, {dimension, *both_ends_});
  }

  int define_coordinate(const Coordinate& coordinate, const std::map<std::string, int>& by_name) {
    std::vector<int> dimensions;
    if (!coordinate.dimension.empty()) dimensions.push_back(by_name.at(coordinate.dimension));
    const int id = file_.add_variable(coordinate.variable.short_name, dimensions);
    describe(id, coordinate.variable, coordinate.variable.long_name);
    if (coordinate.variable.short_name == coordinate.dimension)
      file_.set_attribute(id, "axis", coordinate.axis);
    if (coordinate.axis == "Z")
      file_.set_attribute(id, "positive", coordinate.variable.units == "Pa" ? "down" : "up");
    return id;
  }

  void write_coordinate(int id, const Coordinate& coordinate) {
    if (!coordinate.value_at) return file_.write(id, coordinate.values);
    const std::size_t size = file_.shape(id).front();
    for (std::size_t first = 0; first < size; first += piece_size) {
      std::vector<double> piece(std::min(piece_size, size - first));
      for (std::size_t k = 0; k < piece.size(); ++k) piece[k] = coordinate.value_at(first + k);
      file_.write_from(id, first, piece);
    }
  }

  void define_data(const SeriesHeader& header, const std::vector<int>& dimensions) {
    data_ = file_.add_variable(header.variable.short_name, dimensions, header.single_precision);
    describe(data_, header.variable, long_name(header));
    if (has_gaps_) file_.set_fill_value(data_, fill_value);
    file_.set_attribute(data_, "short_name", header.variable.short_name);
    file_.set_attribute(data_, "cell_methods",
                        fmt::format("time: {}{}", cell_method(header.diagnostic.reduction),
                                    method_in_space(header.diagnostic.mean)));
    file_.set_attribute(data_, "start_date", to_string(header.start_date));
    std::vector<std::string> auxiliary;
    for (const Coordinate& coordinate : header.grid.coordinates) {
      if (coordinate.variable.short_name != coordinate.dimension)
        auxiliary.push_back(coordinate.variable.short_name);
    }
    file_.set_attribute(data_, "coordinates", fmt::format("{}", fmt::join(auxiliary, " ")));
  }

  std::filesystem::path path_;
  NetcdfFile file_;
  std::size_t record_size_;
  bool has_gaps_;
  std::optional<int> both_ends_;  // The last dimension of bounds.
  int heights_ = 0;
  int data_ = 0;
  int time_ = 0;
  std::optional<int> bounds_;
  std::size_t records_ = 0;
  bool inside_record_ = false;
};

class TextSeries final : public SeriesFile {
 public:
  TextSeries(std::filesystem::path path, const OutputGrid& grid)
      : path_(std::move(path)), record_size_(size_of(grid.dimensions)) {}
  ~TextSeries() override { drop_unfinished_record(); }

  void append(Duration from, Duration /*to*/, std::size_t first, std::span<const double> values) override {
    const bool ends = first + values.size() == record_size_;
    const std::string line = fmt::format("{} {}{}", first == 0 ? fmt::to_string(seconds(from)) : "",
                                         fmt::join(values, " "), ends ? "\n" : "");
    written_ += line.size();
    try {
      write_text_file(path_, line, true);
    } catch (const MachineError&) {
      drop_unfinished_record();
      throw;
    }
    if (ends) bytes_ = written_;
  }

 private:
  void drop_unfinished_record() {
    std::error_code ignored;
    if (std::exchange(written_, bytes_) != bytes_) std::filesystem::resize_file(path_, bytes_, ignored);
  }

  std::filesystem::path path_;
  std::size_t record_size_;
  std::uintmax_t written_ = 0;
  std::uintmax_t bytes_ = 0;  // Of whole records.
};

}  // namespace

std::unique_ptr<SeriesFile> create_series_file(const std::filesystem::path& path,
                                               const SeriesHeader& header) {
  if (header.diagnostic.writer == Writer::text) return std::make_unique<TextSeries>(path, header.grid);
  return std::make_unique<NetcdfSeries>(path, header);
}

}  // namespace meltemi::driver::impl
