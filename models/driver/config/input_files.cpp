#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/binary.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/config/input_files.hpp>
#include <meltemi/models/driver/files/checksum.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

namespace meltemi::driver::impl {
namespace {

namespace fs = std::filesystem;
using Kind = Value::Kind;

// What a config may carry and still be read, and the largest file that it carries as base64.
constexpr std::size_t most_carried = largest_text_file * 7 / 8;
constexpr std::size_t largest_binary = std::size_t{64} << 10U;

std::string checksum_of_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  Checksum sum;
  std::vector<std::uint64_t> words(std::size_t{1} << 13U);
  while (file) {
    std::ranges::fill(words, 0);
    file.read(reinterpret_cast<char*>(words.data()), std::ssize(words) * 8);
    for (const std::uint64_t word : words) sum.add_word(word);
    sum.add_word(static_cast<std::uint64_t>(file.gcount()));
  }
  return sum.text();
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored) && !fs::is_directory(path, ignored);
}

std::optional<fs::path> nearest_above(const fs::path& config_file, const fs::path& name) {
  for (fs::path above = fs::absolute(config_file).lexically_normal(); above.has_relative_path();) {
    above = above.parent_path();
    if (is_file(above / name)) return above / name;
  }
  return std::nullopt;
}

// The file keeps its own name, which a reader may go by, also if it is a link.
fs::path resolved(const fs::path& path) {
  return fs::canonical(fs::absolute(path).parent_path()) / path.filename();
}

class TemporaryFolder {
 public:
  TemporaryFolder() {
    std::string name = (fs::temp_directory_path() / "meltemi-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr)
      throw MachineError(name + ": cannot be written: " + std::generic_category().message(errno));
    path_ = name;
  }
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

std::string carried_bytes(const Value& entry) {
  const Value* const text = entry.find("text");
  const Value* const base64 = entry.find("base64");
  const Value* const contents = text != nullptr ? text : base64;
  if (entry.items.size() != 2 || entry.find("name") == nullptr || contents == nullptr ||
      contents->kind != Kind::scalar)
    throw InputError("expected a path, or a file's contents as {name: NAME, text: TEXT}");
  if (text != nullptr) return text->text;
  const std::vector<unsigned char> bytes = YAML::DecodeBase64(base64->text);
  if (bytes.empty()) throw InputError("base64 is damaged");
  return {bytes.begin(), bytes.end()};
}

fs::path path_of(const Value& entry, LayeredConfig& config) {
  if (entry.kind == Kind::scalar) return locate(entry, config);
  const std::string bytes = carried_bytes(entry);
  const fs::path name = entry.find("name")->text;
  if (name != name.filename() || name.empty() || name == "." || name == "..")
    throw InputError("name must be the name of a file, without folders");
  const auto folder = std::make_shared<const TemporaryFolder>();
  config.keep_alive(folder);
  write_text_file(folder->path() / name, bytes);
  return folder->path() / name;
}

// As YAML; empty if the file is too large for that.
std::string carried_form(const fs::path& path) {
  if (!fs::is_regular_file(path) || fs::file_size(path) > most_carried) return {};
  const std::string bytes = read_bytes(path);
  const std::string name = in_quotes(path.filename().string());
  if (const std::string text = in_quotes(bytes);
      is_utf8(bytes) && !has_zero_byte(bytes) && parse_yaml(text, path.string()).text == bytes)
    return fmt::format("{{name: {}, text: {}}}", name, text);
  if (bytes.size() > largest_binary) return {};
  return fmt::format("{{name: {}, base64: \"{}\"}}", name,
                     YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()));
}

void resolve(const Key& key, LayeredConfig& config, std::size_t& bytes_left) {
  Value value = config.value(key.name);
  std::vector<Value> entries = value.as_list();
  if (entries.empty()) return;
  std::vector<std::string> forms;
  Checksum sum;
  for (Value& entry : entries) {
    const fs::path path = path_of(entry, config);
    entry = {Kind::scalar, path.string(), {}, entry.name, entry.origin};
    const std::string form = carried_form(path);
    const bool is_carried = !form.empty() && form.size() <= bytes_left;
    bytes_left -= is_carried ? form.size() : 0;
    forms.push_back(is_carried ? form : to_yaml(entry));
    if (fs::is_regular_file(path)) sum.add_text(checksum_of_file(path));
  }
  const bool is_list = value.kind == Kind::list;
  value.items = entries;
  config.resolve(key.name, is_list ? value : entries.front(),
                 (is_list ? fmt::format("[{}]", fmt::join(forms, ", ")) : forms.front()) +
                     std::string(checksum_comment) + sum.text());
}

bool names_files(const Key& key) {
  return key.rule.type == Rule::Type::file || key.rule.type == Rule::Type::files;
}

}  // namespace

fs::path locate(const Value& entry, const LayeredConfig& config) {
  if (entry.kind != Kind::scalar) throw InputError("expected the path of a file");
  const fs::path name = user_path(entry.text);
  std::vector<fs::path> config_files = config.files();
  if (std::ranges::count(config_files, fs::path(entry.origin.source)) > 0)
    config_files = {entry.origin.source};
  if (name.is_absolute()) config_files.clear();

  std::vector<fs::path> matches;
  if (is_file(name)) matches.push_back(resolved(name));
  for (const fs::path& config_file : config_files) {
    if (const auto match = nearest_above(config_file, name)) matches.push_back(resolved(*match));
  }
  if (matches.empty()) {
    if (std::error_code ignored; fs::is_directory(name, ignored)) throw InputError("is a folder, not a file");
    if (name.is_absolute()) throw InputError("no such file");
    throw InputError(config_files.empty()
                         ? "no such file in the working directory"
                         : "no such file in the working directory, beside the config file or above it");
  }
  const fs::path& first = matches.front();
  for (const fs::path& other : matches) {
    if (fs::equivalent(first, other) || checksum_of_file(first) == checksum_of_file(other)) continue;
    throw InputError(fmt::format("matches both {} and {}, which differ; give the whole path of one",
                                 first.string(), other.string()));
  }
  return first;
}

void resolve_input_files(LayeredConfig& config) {
  std::size_t bytes_left = most_carried;
  for (const Key& key : config.keys()) {
    try {
      if (names_files(key)) resolve(key, config, bytes_left);
    } catch (const InputError&) {
      continue;  // Only the model's check can tell whether the file is needed.
    }
  }
}

void reject_missing_files(LayeredConfig& config) {
  for (const Key& key : config.keys()) {
    if (!names_files(key) || config.is_settled(key.name)) continue;
    for (const Value& entry : config.value(key.name).as_list()) {
      try {
        carried_form(path_of(entry, config));
      } catch (const InputError& error) {
        config.findings().error(key.name, entry, error.what());
      }
    }
  }
}

}  // namespace meltemi::driver::impl
