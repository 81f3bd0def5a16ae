#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace meltemi::driver::impl {

/// Where a run writes, and what becomes of an earlier run's files.
struct FolderChoice {
  enum class Style : std::uint8_t {
    numbered,  ///< The next of output_0000, output_0001, ... in `base`, linked as output_active.
    keep,      ///< `base` itself; an earlier run's files move to the next of earlier_0000, ...
    replace    ///< `base` itself; an earlier run's files are deleted.
  };
  std::filesystem::path base;
  Style style = Style::numbered;
};

/// The folders that hold the files of earlier runs with this choice, the most recent first.
std::vector<std::filesystem::path> earlier_runs(const FolderChoice& choice);

/// The files in a run's folder that Meltemi wrote.
std::vector<std::string> listed_files(const std::filesystem::path& folder);

/// Ends the name of a file until it is whole.
inline constexpr const char* partial_ending = ".partial";

/// Returns when a file, or a folder's list of files, would outlast a power cut. Throws MachineError.
void force_to_disk(const std::filesystem::path& path);

/// Has `write` make a file under a passing name, and gives that the name `path` once it is on the disk. If it
/// throws, what was at `path` stays.
void write_whole(const std::filesystem::path& path,
                 const std::function<void(const std::filesystem::path&)>& write);

/// Has the system begin to write now, so that force_to_disk() finds little left to wait for.
void start_writing_to_disk(const std::filesystem::path& path);

/// Whether a user's text can be the stem of a file in the output folder.
bool is_plain_name(std::string_view name);
/// That test, in words.
inline constexpr std::string_view plain_name_rule =
    "expected a file name of at most 200 bytes, without slashes or a leading dot";

/// The folder of one run. It lists the files that Meltemi writes there, and never touches others.
class OutputFolder {
 public:
  /// Makes room for `names`. Throws InputError, before any file is moved or deleted, if one of them is
  /// someone else's file or another run is writing here; and MachineError.
  OutputFolder(const FolderChoice& choice, const std::vector<std::string>& names);
  /// Opens an earlier run's folder as it is. Throws InputError if that run is still going.
  explicit OutputFolder(std::filesystem::path path) : path_(std::move(path)) { lock(); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// What was done with an earlier run's files; empty if there were none.
  [[nodiscard]] const std::string& notice() const { return notice_; }
  /// Where they were moved; empty if they were not.
  [[nodiscard]] const std::filesystem::path& moved_to() const { return moved_to_; }
  /// Lists `name` as Meltemi's, and gives its path. Throws InputError if it exists.
  std::filesystem::path claim(const std::string& name);
  /// Whether the folder holds anything of this name.
  [[nodiscard]] bool holds(const std::string& name) const;

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  void lock();
  void clear(const std::vector<std::string>& earlier, FolderChoice::Style style);

  std::filesystem::path path_;
  std::filesystem::path moved_to_;
  std::string notice_;
  std::unique_ptr<std::FILE, Close> lock_;
};

}  // namespace meltemi::driver::impl
