#include <algorithm>
#include <cerrno>
#include <fstream>
#include <map>
#include <set>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <meltemi/layouts/errors.hpp>
#include <meltemi/models/driver/files/folder.hpp>
#include <meltemi/models/driver/text/text_file.hpp>

namespace meltemi::driver::impl {
namespace {

namespace fs = std::filesystem;

constexpr const char* manifest = ".meltemi_files";

bool stays_in_folder(std::string_view name) {
  const auto is_special = [](char letter) {
    return letter == '/' || letter == '\\' || static_cast<unsigned char>(letter) < ' ';
  };
  return !name.empty() && !name.starts_with('.') && std::ranges::none_of(name, is_special);
}

[[noreturn]] void refuse_to_replace(const fs::path& path) {
  throw InputError(path.string() +
                   " exists, and Meltemi did not write it; move it, or choose another output folder");
}

// The highest number comes first.
std::map<int, fs::path, std::greater<>> numbered_entries(const fs::path& base, const std::string& prefix) {
  std::map<int, fs::path, std::greater<>> entries;
  for (const auto& entry : fs::directory_iterator(base)) {
    const std::string name = entry.path().filename().string();
    const std::string digits = name.starts_with(prefix) ? name.substr(prefix.size()) : "";
    if (!digits.empty() && digits.size() < 8 && digits.find_first_not_of("0123456789") == std::string::npos)
      entries[std::stoi(digits)] = entry.path();
  }
  return entries;
}

// Creating the folder is the test of whether its number is free, so runs that start together differ.
fs::path create_numbered(const fs::path& base, const std::string& prefix) {
  const auto taken = numbered_entries(base, prefix);
  int number = taken.empty() ? 0 : taken.begin()->first + 1;
  for (;; ++number) {
    fs::path path = base / fmt::format("{}{:04}", prefix, number);
    if (fs::create_directory(path)) return path;
  }
}

fs::path create_active(const fs::path& base) {
  const fs::path link = base / "output_active";
  if (fs::exists(link) && !fs::is_symlink(link)) refuse_to_replace(link);
  fs::path folder = create_numbered(base, "output_");
  const fs::path fresh_link = folder / "output_active";
  fs::create_directory_symlink(folder.filename(), fresh_link);
  fs::rename(fresh_link, link);
  return folder;
}

}  // namespace

std::vector<std::string> listed_files(const fs::path& folder) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  std::ifstream lines(folder / manifest);
  for (std::string name; std::getline(lines, name);) {
    if (stays_in_folder(name) && seen.insert(name).second &&
        fs::is_regular_file(fs::symlink_status(folder / name)))
      names.push_back(name);
  }
  return names;
}

void force_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int cause = descriptor >= 0 && fsync(descriptor) == 0 ? 0 : errno;
  if (descriptor >= 0) close(descriptor);
  // Not every file system can do this, and a user may have removed a file that they do not want.
  if (cause != 0 && cause != EINVAL && cause != ENOENT && !fs::is_directory(path))
    throw MachineError(path.string() + ": cannot be written: " + std::generic_category().message(cause));
}

void write_whole(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  const fs::path partial = path.string() + partial_ending;
  std::error_code ignored;
  fs::remove(partial, ignored);  // A writer that was killed may have left one.
  try {
    write(partial);
    force_to_disk(partial);
    fs::rename(partial, path);
  } catch (...) {
    fs::remove(partial, ignored);
    throw;
  }
  force_to_disk(fs::absolute(path).parent_path());
}

void start_writing_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
  close(descriptor);
}

std::vector<fs::path> earlier_runs(const FolderChoice& choice) {
  if (!fs::is_directory(choice.base)) return {};
  const bool is_numbered = choice.style == FolderChoice::Style::numbered;
  std::vector<fs::path> folders;
  if (!is_numbered) folders.push_back(choice.base);
  for (const auto& [number, path] : numbered_entries(choice.base, is_numbered ? "output_" : "earlier_")) {
    if (fs::is_directory(path)) folders.push_back(path);
  }
  return folders;
}

bool is_plain_name(std::string_view name) { return stays_in_folder(name) && name.size() <= 200; }

OutputFolder::OutputFolder(const FolderChoice& choice, const std::vector<std::string>& names) {
  try {
    if (fs::exists(choice.base) && !fs::is_directory(choice.base)) {
      throw InputError(choice.base.string() + " is a file, so it cannot be the output folder");
    }
    fs::create_directories(choice.base);
    path_ = choice.style == FolderChoice::Style::numbered ? create_active(choice.base) : choice.base;
    lock();
    const auto earlier = listed_files(path_);
    for (const auto& name : names) {
      if (holds(name) && std::ranges::find(earlier, name) == earlier.end()) refuse_to_replace(path_ / name);
    }
    clear(earlier, choice.style);
  } catch (const fs::filesystem_error& error) {
    throw MachineError(fmt::format("cannot prepare the output folder: {}: {}", error.path1().string(),
                                   error.code().message()));
  }
}

void OutputFolder::lock() {
  // A full disk may have cut the last line short.
  write_text_file(path_ / manifest, "\n", true);
  lock_.reset(std::fopen((path_ / manifest).c_str(), "ae"));
  // Some parallel file systems have no locks; only a lock that is held is a reason to stop.
  if (lock_ && flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError("another run is writing to " + path_.string());
  }
}

void OutputFolder::clear(const std::vector<std::string>& earlier, FolderChoice::Style style) {
  if (!earlier.empty() && style == FolderChoice::Style::replace) {
    for (const auto& name : earlier) fs::remove(path_ / name);
    notice_ = fmt::format("Deleted {} files of an earlier run.", earlier.size());
  } else if (!earlier.empty()) {
    moved_to_ = create_numbered(path_, "earlier_");
    fs::copy_file(path_ / manifest, moved_to_ / manifest);
    for (const auto& name : earlier) fs::rename(path_ / name, moved_to_ / name);
    notice_ = fmt::format("Moved {} files of an earlier run to {}.", earlier.size(), moved_to_.string());
  }
  write_text_file(path_ / manifest, "");
}

bool OutputFolder::holds(const std::string& name) const {
  return fs::exists(fs::symlink_status(path_ / name));
}

fs::path OutputFolder::claim(const std::string& name) {
  if (!stays_in_folder(name)) throw InputError(name + ": " + std::string(plain_name_rule));
  if (holds(name)) refuse_to_replace(path_ / name);
  write_text_file(path_ / manifest, name + "\n", true);
  return path_ / name;
}

}  // namespace meltemi::driver::impl
