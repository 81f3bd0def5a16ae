#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace meltemi::driver::impl {

/// Runs tasks in order on a thread of its own. Once one has thrown, the rest are dropped, and every call
/// throws the same.
class WriteQueue {
 public:
  /// Without `overlap` there is no thread, and add() runs its task.
  explicit WriteQueue(bool overlap);
  /// Finishes the tasks.
  ~WriteQueue();
  WriteQueue(const WriteQueue&) = delete;
  WriteQueue& operator=(const WriteQueue&) = delete;

  /// Gives the number of the task, from 1.
  std::int64_t add(std::function<void()> task);
  /// Returns when that task has finished; at once for 0.
  void wait_for(std::int64_t number);
  void drain() { wait_for(added_); }

 private:
  void work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_;
  std::int64_t added_ = 0;
  std::int64_t finished_ = 0;
  bool closing_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace meltemi::driver::impl
