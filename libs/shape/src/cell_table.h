#pragma once

#include <cstdint>
#include <vector>

#include "patina/core/vectors.h"

namespace patina {

/// A value for some of the cubes of a lattice, for each of some owners. It keeps the order in which they were added.
template <class Value>
class CellTable {
 public:
  struct Key {
    Imath::V3i cell;
    std::uint32_t owner = 0;

    bool operator==(const Key&) const = default;
  };
  struct Entry {
    Key key;
    Value value;
  };

  /// Adds it with the value `first` if it is new.
  Value& at(const Key& key, const Value& first = {}) {
    if (2 * entries_.size() >= slots_.size()) {
      slots_.assign(4 * slots_.size(), 0);
      for (std::uint32_t i = 0; i < entries_.size(); ++i) slots_[slot_of(entries_[i].key)] = i + 1;
    }
    std::uint32_t& slot = slots_[slot_of(key)];
    if (slot == 0) {
      entries_.push_back({key, first});
      slot = entries_.size();
    }
    return entries_[slot - 1].value;
  }

  /// Null if there is none.
  const Value* find(const Key& key) const {
    const std::uint32_t slot = slots_[slot_of(key)];
    return slot == 0 ? nullptr : &entries_[slot - 1].value;
  }

  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::size_t slot_of(const Key& key) const {
    const Imath::Vec3<std::uint32_t> cell(key.cell);
    std::uint32_t hash = cell.x * 0x9e3779b1U + cell.y * 0x85ebca77U + cell.z * 0xc2b2ae3dU + key.owner * 0x27d4eb2fU;
    for (hash ^= hash >> 15;; ++hash) {
      const std::size_t slot = hash & (slots_.size() - 1);
      if (slots_[slot] == 0 || entries_[slots_[slot] - 1].key == key) return slot;
    }
  }

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(1024);  ///< 1 more than an entry's number, or 0
};

}  // namespace patina
