#include <map>

#include <meltemi/core/comm/halo_exchange.hpp>
#include <meltemi/layouts/launch/launches.hpp>
#include <meltemi/layouts/ranks/link.hpp>
#include <meltemi/layouts/storage/buffer.hpp>

namespace meltemi::impl {
namespace {

using Item = Halo::Item;

// These two count elements as the rank stores them.
std::vector<Item> sources_of(const Halo& halo) {
  std::vector<Item> items = halo.all(&Halo::Peer::sent);
  for (Item& item : items) item.element -= halo.share.first;
  return items;
}

std::vector<Item> destinations_of(const Halo& halo) {
  std::vector<Item> items = halo.all(&Halo::Peer::received);
  for (int k = 0; k < std::ssize(items); ++k) items[k] = {halo.share.count + k / halo.nodes, k % halo.nodes};
  return items;
}

std::unique_ptr<Messages> messages_of(const Halo& halo, const Link& link, void* outbox, void* inbox,
                                      std::size_t item_bytes) {
  const auto cut = [&](void* box, std::vector<Item> Halo::Peer::* list) {
    std::vector<Message> messages;
    for (const Halo::Peer& peer : halo.peers) {
      messages.push_back({peer.rank, box, (peer.*list).size() * item_bytes});
      box = static_cast<char*>(box) + messages.back().bytes;
    }
    return messages;
  };
  return link.prepare(cut(outbox, &Halo::Peer::sent), cut(inbox, &Halo::Peer::received));
}

/// An array, and where its levels lie among the numbers of an item.
template <class Real>
struct Part {
  Strided<Real> numbers;
  int levels;
  int components;
  int offset;
};

template <class Real, bool Packs>
struct Carry {
  static constexpr int most_parts = 12;
  Part<Real> parts[most_parts];
  const Item* items;
  Real* box;
  int width;

  MELTEMI_INLINE void operator()(int v, int row, int index) const {
    const Part<Real>& part = parts[row];
    if (v >= part.levels) return;
    for (int f = 0; f < part.components; ++f) {
      Real* const in_array = &part.numbers(v, items[index].node, f, items[index].element);
      Real* const in_box = box + (std::int64_t{index} * width + part.offset + f * part.levels + v);
      store_lanes(Packs ? in_box : in_array, load_lanes<NativeLanes<Real>>(Packs ? in_array : in_box),
                  part.levels - v);
    }
  }
};

struct DeviceItems {
  explicit DeviceItems(const std::vector<Item>& items)
      : list(upload<Item>("halo", items)), count(static_cast<int>(items.size())) {}
  std::shared_ptr<const Item> list;
  int count;
};

struct Channel {
  std::shared_ptr<void> outbox;
  std::shared_ptr<void> inbox;
  std::unique_ptr<Messages> messages;
};

}  // namespace

template <class Real>
struct HaloExchange<Real>::State {
  Context context;
  Context carrier;  // Packs and unpacks while a GPU works on the interior.
  Halo halo;
  DeviceItems sources;
  DeviceItems destinations;
  std::vector<Part<Real>> parts{};
  int width = 0;                      // The numbers of an item.
  std::map<int, Channel> channels{};  // By that width.

  Channel& channel() {
    Channel& found = channels[width];
    if (found.messages) return found;
    const Link& link = *link_of(context.communicator());
    // A GPU's kernels reach pinned memory themselves, so that needs no further copy.
    const auto box = [&](const DeviceItems& items) {
      const std::size_t bytes = sizeof(Real) * (std::size_t{1} * width * items.count + guard_numbers);
      return on_gpu && !link.takes_device_memory ? allocate_pinned("halo", bytes) : allocate("halo", bytes);
    };
    found.outbox = box(sources);
    found.inbox = box(destinations);
    found.messages = messages_of(halo, link, found.outbox.get(), found.inbox.get(), sizeof(Real) * width);
    return found;
  }

  template <bool Packs>
  void carry(std::string_view action, const DeviceItems& items, const std::shared_ptr<void>& box) const {
    using Kernel = Carry<Real, Packs>;
    for (std::size_t first = 0; first < parts.size(); first += Kernel::most_parts) {
      Kernel kernel{{}, items.list.get(), static_cast<Real*>(box.get()), width};
      Loops loops{0, 0, items.count};
      double bytes = 0;
      for (; loops.rows < Kernel::most_parts && first + loops.rows < parts.size(); ++loops.rows) {
        const Part<Real>& part = kernel.parts[loops.rows] = parts[first + loops.rows];
        loops.levels = std::max(loops.levels, part.levels);
        bytes += 2.0 * sizeof(Real) * part.levels * part.components * items.count;
      }
      for_each_tile<NativeLanes<Real>>(carrier, {action, {}, bytes}, loops, kernel);
    }
  }
};

template <class Real>
HaloExchange<Real>::HaloExchange(const Context& context, const Halo& halo)
    : state_(std::make_unique<State>(State{context, beside(context), halo, DeviceItems(sources_of(halo)),
                                           DeviceItems(destinations_of(halo))})) {}

template <class Real>
HaloExchange<Real>::~HaloExchange() = default;

template <class Real>
void HaloExchange<Real>::clear() {
  state_->parts.clear();
  state_->width = 0;
}

template <class Real>
void HaloExchange<Real>::add(const Strided<Real>& numbers, int levels, int components) {
  state_->parts.push_back({numbers, levels, components, state_->width});
  state_->width += levels * components;
}

template <class Real>
void HaloExchange<Real>::start() {
  Channel& channel = state_->channel();
  queue_behind(state_->carrier, state_->context);
  state_->template carry<true>("pack halo", state_->sources, channel.outbox);
  // A GPU first gets the caller's next kernels, and the messages leave while it runs them.
  if constexpr (!on_gpu) channel.messages->start();
}

template <class Real>
void HaloExchange<Real>::finish() {
  Channel& channel = state_->channel();
  if constexpr (on_gpu) {
    // The last exchange's unpacking has then left the inbox, too.
    state_->carrier.wait();
    channel.messages->start();
  }
  {
    Launch waiting(state_->carrier, {"wait for halo"});
    waiting.next();
    channel.messages->wait();
  }
  state_->template carry<false>("unpack halo", state_->destinations, channel.inbox);
  queue_behind(state_->context, state_->carrier);
}

template class HaloExchange<float>;
template class HaloExchange<double>;

void add_halo(std::vector<double>& table, int terms, const Halo& halo, const Communicator& ranks) {
  if (halo.peers.empty()) return;
  table.resize(std::size_t{1} * halo.stored_elements() * terms * halo.nodes);
  const auto entry = [&](const Item& item, int term) -> double& {
    return table[(std::size_t{1} * item.element * terms + term) * halo.nodes + item.node];
  };
  std::vector<double> outbox;
  for (const Item& item : sources_of(halo)) {
    for (int term = 0; term < terms; ++term) outbox.push_back(entry(item, term));
  }
  const std::vector<Item> destinations = destinations_of(halo);
  std::vector<double> inbox(destinations.size() * terms);
  const auto messages =
      messages_of(halo, *link_of(ranks), outbox.data(), inbox.data(), sizeof(double) * terms);
  messages->start();
  messages->wait();
  auto next = inbox.begin();
  for (const Item& item : destinations) {
    for (int term = 0; term < terms; ++term) entry(item, term) = *next++;
  }
}

}  // namespace meltemi::impl
