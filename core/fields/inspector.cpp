#include <algorithm>
#include <utility>

#include <meltemi/core/fields/inspector.hpp>
#include <meltemi/layouts/errors.hpp>

namespace meltemi::impl {
namespace {

bool is_one_column(const FieldUse& use) { return !use.has_nodes && use.element_bytes == 0; }

// A column of a wider field is read by other teams. A level gets its barrier only while its type is a view.
bool lacks_barrier(const FieldUse& input, const FieldUse& output) {
  return is_one_column(input) != is_one_column(output) ||
         (input.position == Position::none && output.position != Position::none && !input.knows_place);
}

}  // namespace

Inspector::Inspector(std::string_view subject, const GridIdentity& grid, bool loop_has_levels)
    : subject_(subject), grid_(grid), loop_has_levels_(loop_has_levels) {
  entries_.reserve(buffer_.size() / sizeof(Entry) - 1);
}

Inspector::Inspector(std::string_view subject, const GridIdentity& grid, bool loop_has_levels,
                     const KernelPlace& place)
    : Inspector(subject, grid, loop_has_levels) {
  geometry_.emplace(subject, grid, place);
}

void Inspector::note_traits(unsigned traits) {
  if (geometry_) geometry_->note_traits(traits);
}

void Inspector::note_vector_on_surface(bool has_vertical) const {
  if (geometry_) geometry_->note_vector_on_surface(has_vertical);
}

void Inspector::set_members(int count) {
  if (count > 0 && members_ > 0) {
    throw InputError(in_quotes(subject_) +
                     " calls for_each_member() within itself. In the inner loop, take members with [].");
  }
  members_ = count;
  if (count > 0) ++member_loops_;
}

void Inspector::note_crossing(const Entry& entry) {
  for (const Entry& other : entries_) {
    if (other.member_loop == entry.member_loop && other.use.is_bundle != entry.use.is_bundle &&
        (other.written || entry.written) && overlap(other.use, entry.use))
      crossed_ = entry.use.record;
  }
}

void Inspector::check_members(const FieldUse& use) const {
  if (!use.is_bundle || use.components == members_) return;
  const std::string both = in_quotes(subject_) + " uses the bundle '" + use.record->name + "'";
  if (members_ == 0)
    throw InputError(both + " as one field. Take a member with [], or use it within for_each_member().");
  throw InputError(both + ", which has " + std::to_string(use.components) + " members, with one that has " +
                   std::to_string(members_) + ".");
}

void Inspector::check_grid(const FieldUse& use, bool written) const {
  if (use.record == nullptr) {
    throw InputError(in_quotes(subject_) + " uses an empty field. Construct each field from a space.");
  }
  const GridIdentity& own = *use.record->identity;
  const bool has_levels = use.position != Position::none;
  const bool same_levels = !has_levels || own.vertical == grid_.vertical;
  const bool same_metric =
      !has_levels || !use.has_nodes || (own.deep == grid_.deep && own.terrain == grid_.terrain);
  const bool same_places =
      is_one_column(use) ? !written || grid_.is_one_column : own.horizontal == grid_.horizontal;
  if (same_levels && same_metric && same_places) return;
  throw InputError("'" + use.record->name + "' and '" + std::string(subject_) +
                   "' are on different grids. Make both from one grid, or remap one of them.\n  " +
                   use.record->name + ": " + own.description + "\n  " + std::string(subject_) + ": " +
                   grid_.description);
}

void Inspector::add(const FieldUse& use, bool written) {
  auto entry = std::ranges::find_if(entries_, [&](const Entry& each) {
    const FieldUse& known = each.use;
    return known.data == use.data && known.components == use.components && known.position == use.position &&
           known.has_nodes == use.has_nodes && known.element_bytes == use.element_bytes &&
           known.is_bundle == use.is_bundle && each.written == written;
  });
  if (entry == entries_.end()) {
    check_grid(use, written);
    entry = entries_.insert(entry, {use, written, false});
  }
  check_members(use);
  if (members_ > 0) {
    entry->member_loop = member_loops_;
    note_crossing(*entry);
  }
  if (geometry_) geometry_->note_field(use, written);
  if (written) {
    before_write(use);
  } else {
    before_read(use);
  }
  entry->use.elsewhere = use.elsewhere || (entry->use.elsewhere && !entry->settled);
  entry->settled = false;
  if ((picks_a_level_ && use.position != Position::none) || std::exchange(entry->on_all_levels, true)) return;
  const double columns = is_one_column(use) ? 1.0 : static_cast<double>(grid_.nodes) * grid_.elements;
  bytes_ += columns * levels_of(use) * use.components * use.number_bytes;
}

void Inspector::read(const FieldUse& use) {
  // What is broadcast is read by threads at other points.
  FieldUse seen = use;
  seen.elsewhere = use.elsewhere || (loop_has_levels_ && use.position == Position::none) ||
                   (is_one_column(use) && !grid_.is_one_column);
  add(seen, false);
}

void Inspector::write(const FieldUse& use) {
  add(use, true);
  written_levels_ = std::max(written_levels_, padded_levels(levels_of(use)));
}

void Inspector::next_statement(bool loop_has_levels) {
  loop_has_levels_ = loop_has_levels;
  picks_a_level_ = !loop_has_levels;
  for (Entry& entry : entries_) entry.settled = true;
}

const FieldRecord* Inspector::overwritten_input() const {
  if (crossed_ != nullptr) return crossed_;
  for (const Entry& output : entries_) {
    if (!output.written) continue;
    for (const Entry& input : entries_) {
      if (input.written || !input.use.elsewhere) continue;
      const bool is_same_statement = !input.settled && !output.settled;
      if ((is_same_statement || lacks_barrier(input.use, output.use)) && overlap(input.use, output.use))
        return output.use.record;
    }
  }
  return nullptr;
}

ReadAhead Inspector::read_ahead() const {
  ReadAhead ahead;
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
    const FieldUse& use = entry->use;
    // A view of one level is scattered, and what this kernel has stored is in the cache already.
    const bool scattered =
        !entry->on_all_levels || (use.position == Position::none && use.record->identity->cells > 0);
    const auto stored = [&](const Entry& other) { return other.written && other.use.data == use.data; };
    if (entry->written || !use.has_nodes || scattered || std::any_of(entries_.begin(), entry, stored))
      continue;
    ahead.add(use.data, use.element_bytes, static_cast<int>(use.components * use.record->component_bytes));
  }
  return ahead;
}

void Inspector::refuse_overwritten_input() const {
  if (const FieldRecord* field = overwritten_input()) {
    throw InputError(in_quotes(subject_) + " stores to '" + field->name +
                     "' while it reads other points of it. Store to another field, or read a copy.");
  }
}

}  // namespace meltemi::impl
