#include <algorithm>
#include <bit>
#include <cctype>
#include <map>
#include <numeric>
#include <set>
#include <system_error>

#include <fmt/format.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/layouts/ranks/link.hpp>
#include <meltemi/models/driver/checkpoints/checkpoint_file.hpp>
#include <meltemi/models/driver/files/checksum.hpp>
#include <meltemi/models/driver/files/folder.hpp>
#include <meltemi/models/driver/files/version.hpp>
#include <meltemi/models/driver/text/strings.hpp>

namespace meltemi::driver::impl {
namespace {

namespace fs = std::filesystem;
using Attributes = std::vector<std::pair<const char*, std::string>>;

constexpr const char* format_attribute = "meltemi_checkpoint_format";
constexpr std::string_view format = "2";

void add_to(Checksum& sum, std::span<const double> values) {
  for (const double value : values) sum.add_word(std::bit_cast<std::uint64_t>(value));
}

std::string checksum_of(const Attributes& attributes, const std::vector<std::string>& labels) {
  Checksum sum;
  for (const auto& [name, text] : attributes) sum.add_text(text);
  for (const std::string& label : labels) sum.add_text(label);
  return sum.text();
}

Attributes attributes_of(const CheckpointHeader& header) {
  return {{"model", header.model},
          {"grid", header.grid},
          {"float_type", header.float_type},
          {"start_date", header.start_date},
          {"time_microseconds", std::to_string(header.time.count())},
          {"elapsed_microseconds", std::to_string(header.elapsed.count())},
          {"steps", std::to_string(header.steps)},
          {"meltemi_config", header.config},
          {"meltemi_parameters", header.parameters}};
}

// Only people read these names; the driver goes by the labels.
std::string variable_name(const std::string& label, std::set<std::string>& taken) {
  std::string name = label.substr(0, std::min<std::size_t>(label.find(':'), 220));
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  if (taken.contains(name)) name += fmt::format("_{}", taken.size());
  taken.insert(name);
  return name;
}

void write_file(const Communicator& ranks, const fs::path& path, const CheckpointHeader& header,
                const std::vector<Saved>& items) {
  NetcdfFile file(path, NetcdfFile::Mode::create);
  std::vector<std::string> labels(items.size());
  std::ranges::transform(items, labels.begin(), &Saved::label);
  const Attributes attributes = attributes_of(header);
  file.set_attribute(NetcdfFile::global, format_attribute, format);
  file.set_attribute(NetcdfFile::global, "meltemi_version", version());
  for (const auto& [name, text] : attributes) file.set_attribute(NetcdfFile::global, name, text);
  file.set_attribute(NetcdfFile::global, "checksum", checksum_of(attributes, labels));

  std::map<std::string, int> dimensions;
  std::set<std::string> names;
  for (const Saved& item : items) {
    std::vector<int> shape;
    for (const auto& [kind, size] : item.shape) {
      const std::string name = fmt::format("{}_{}", kind, size);
      if (!dimensions.contains(name)) dimensions[name] = file.add_dimension(name, size);
      shape.push_back(dimensions[name]);
    }
    const int id = file.add_variable(variable_name(item.label, names), shape, item.single_precision);
    file.set_attribute(id, "long_name", item.label);
    Checksum sum;
    collect(ranks, size_of(item.shape), item.portion, item.get(),
            [&](std::size_t first, std::span<const double> piece) {
              add_to(sum, piece);
              file.write_from(id, first, piece);
            });
    file.set_attribute(id, "checksum", sum.text());
  }
  file.close();
  seal(path);
}

// HDF5 can crash or hang on a damaged file, so this comes before it is opened.
const fs::path& intact(const fs::path& path, const Communicator& ranks) {
  if (!fs::is_regular_file(path)) throw InputError(path.string() + ": no such file");
  if (meltemi::impl::on_any_rank(ranks, ranks.rank() == 0 && has_broken_seal(path) ? 1 : 0) != 0)
    throw InputError(path.string() +
                     ": is damaged: it does not match its checksum; use an earlier checkpoint");
  return path;
}

}  // namespace

void write_checkpoint(const Communicator& ranks, const fs::path& path, const CheckpointHeader& header,
                      const std::vector<Saved>& items) {
  if (ranks.rank() != 0) {
    for (const Saved& item : items) collect(ranks, size_of(item.shape), item.portion, item.get(), {});
    return;
  }
  write_whole(path, [&](const fs::path& partial) { write_file(ranks, partial, header, items); });
}

Checkpoint::Checkpoint(const fs::path& path, const Communicator& ranks)
    : ranks_(ranks), path_(path), file_(intact(path, ranks), NetcdfFile::Mode::read) {
  const auto text = [&](const char* name) { return file_.attribute(NetcdfFile::global, name); };
  const auto count = [&](const char* name) { return std::strtoll(text(name).c_str(), nullptr, 10); };
  if (text(format_attribute).empty()) refuse("is not a Meltemi checkpoint, or is damaged");
  if (text(format_attribute) != format && text(format_attribute) != "1") {
    refuse(fmt::format("is a checkpoint of format {}, and this version reads formats 1 to {}",
                       excerpt(text(format_attribute)), format));
  }
  header_ = {text("model"),
             text("grid"),
             text("float_type"),
             text("start_date"),
             Duration(count("time_microseconds")),
             Duration(count("elapsed_microseconds")),
             count("steps"),
             text("meltemi_config"),
             text("meltemi_parameters")};
  labels_.resize(file_.variable_names().size());
  for (int id = 0; id < std::ssize(labels_); ++id) labels_[id] = file_.attribute(id, "long_name");
  if (text("checksum") != checksum_of(attributes_of(header_), labels_))
    refuse("is damaged: its header does not match its checksum; use an earlier checkpoint");
}

bool Checkpoint::holds(const std::string& label) const { return std::ranges::count(labels_, label) > 0; }

std::size_t Checkpoint::size_of(const std::string& label) const {
  if (!holds(label)) return 0;
  const auto shape = file_.shape(id_of(label));
  return std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
}

std::vector<double> Checkpoint::values(const std::string& label) const {
  if (!holds(label)) refuse("lacks the " + label);
  std::vector<double> all(size_of(label));
  Saved item = Saved::numbers(label, all);
  item.shape.clear();
  for (const std::size_t size : file_.shape(id_of(label))) item.shape.push_back({"", size});
  restore(item);
  return all;
}

int Checkpoint::id_of(const std::string& label) const {
  return static_cast<int>(std::ranges::find(labels_, label) - labels_.begin());
}

void Checkpoint::check_fit(const Saved& item) const {
  if (!holds(item.label) && item.if_absent) return;
  if (!holds(item.label))
    refuse("lacks the " + item.label + ", which this run needs; use the settings that it was written with");
  if (!std::ranges::equal(file_.shape(id_of(item.label)), item.shape, {}, {}, &Dimension::size))
    refuse("holds the " + item.label + " in another shape than this run has");
}

void Checkpoint::restore(const Saved& item) const {
  check_fit(item);
  if (!holds(item.label)) return item.if_absent();
  const int id = id_of(item.label);
  const std::size_t size = impl::size_of(item.shape);
  if (meltemi::impl::on_any_rank(ranks_, ranks_.rank() == 0 && !matches_checksum(id, size) ? 1 : 0) != 0)
    refuse("is damaged: the checksum of the " + item.label + " is wrong; use an earlier checkpoint");

  const Portion own = item.portion.layer > 0 ? item.portion : Portion{size, 0, size};
  std::vector<double> values;
  for (std::size_t layer = 0; layer < size; layer += own.layer) {
    values.resize(values.size() + own.count);
    file_.read_from(id, layer + own.first, std::span(values).last(own.count));
  }
  item.set(values);
}

bool Checkpoint::matches_checksum(int id, std::size_t size) const {
  Checksum sum;
  for (std::size_t first = 0; first < size; first += piece_size) {
    std::vector<double> piece(std::min(piece_size, size - first));
    file_.read_from(id, first, piece);
    add_to(sum, piece);
  }
  return sum.text() == file_.attribute(id, "checksum");
}

void Checkpoint::refuse(const std::string& why) const { throw InputError(path_.string() + ": " + why); }

}  // namespace meltemi::driver::impl
