#pragma once

#include <algorithm>
#include <cstring>

#include <meltemi/layouts/launch/context.hpp>
#include <meltemi/layouts/ranks/link.hpp>
#include <meltemi/layouts/storage/buffer.hpp>

namespace meltemi::benchmarks {

struct Traffic {
  double exchanges = 0;
  double bytes = 0;
};

/// Its first messages come back as the answers, and later ones go nowhere.
class Echo final : public impl::Messages {
 public:
  Echo(std::span<const impl::Message> sends, std::span<const impl::Message> receives, Traffic& traffic)
      : sends_(sends.begin(), sends.end()), receives_(receives.begin(), receives.end()), traffic_(traffic) {}

  void start() override {
    ++traffic_.exchanges;
    for (const impl::Message& message : sends_) traffic_.bytes += static_cast<double>(message.bytes);
  }
  void wait() override {
    for (std::size_t k = 0; k < receives_.size(); ++k) {
      std::vector<char> sent(sends_[k].bytes);
      impl::copy_to_host(sent.data(), sends_[k].data, sent.size());
      for (std::size_t done = 0; done < receives_[k].bytes; done += sent.size()) {
        impl::copy_to_device(static_cast<char*>(receives_[k].data) + done, sent.data(),
                             std::min(sent.size(), receives_[k].bytes - done));
      }
    }
    receives_.clear();
  }

 private:
  std::vector<impl::Message> sends_;
  std::vector<impl::Message> receives_;
  Traffic& traffic_;
};

class NoNetwork final : public impl::Link {
 public:
  NoNetwork(impl::Seat own, Traffic& traffic, bool is_gpu_aware) : traffic_(traffic) {
    seat = own;
    takes_device_memory = is_gpu_aware;
  }

  void all_gather(const void* own, void* all, std::size_t bytes) const override {
    for (int rank = 0; rank < seat.size; ++rank)
      std::memcpy(static_cast<char*>(all) + rank * bytes, own, bytes);
  }
  void merge_bits(void* /*data*/, std::size_t /*bytes*/) const override {}
  [[nodiscard]] std::vector<std::byte> gather(std::span<const std::byte> own) const override {
    return {own.begin(), own.end()};
  }
  [[nodiscard]] std::unique_ptr<impl::Messages> prepare(
      std::span<const impl::Message> sends, std::span<const impl::Message> receives) const override {
    return std::make_unique<Echo>(sends, receives, traffic_);
  }
  void fail(int /*code*/, const std::function<void()>& report) const override { report(); }

 private:
  Traffic& traffic_;
};

/// One rank of many, by itself. It counts its messages.
inline Context one_rank_of(impl::Seat seat, Traffic& traffic, bool is_gpu_aware = false) {
  return Context(Communicator(std::make_shared<NoNetwork>(seat, traffic, is_gpu_aware)));
}

}  // namespace meltemi::benchmarks
