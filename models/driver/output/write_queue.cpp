#include <meltemi/models/driver/output/write_queue.hpp>

namespace meltemi::driver::impl {

WriteQueue::WriteQueue(bool overlap) {
  if (overlap) thread_ = std::thread([this] { work(); });
}

WriteQueue::~WriteQueue() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

std::int64_t WriteQueue::add(std::function<void()> task) {
  if (!thread_.joinable()) {
    task();
    return finished_ = ++added_;
  }
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  tasks_.push_back(std::move(task));
  changed_.notify_all();
  return ++added_;
}

void WriteQueue::wait_for(std::int64_t number) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return failure_ || finished_ >= number; });
  if (failure_) std::rethrow_exception(failure_);
}

void WriteQueue::work() {
  std::unique_lock lock(mutex_);
  while (!failure_) {
    changed_.wait(lock, [&] { return closing_ || !tasks_.empty(); });
    if (tasks_.empty()) return;
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    std::exception_ptr failure;
    try {
      task();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    ++finished_;
    changed_.notify_all();
  }
}

}  // namespace meltemi::driver::impl
