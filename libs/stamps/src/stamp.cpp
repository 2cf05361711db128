#include "patina/stamps/stamp.h"

#include <fstream>
#include <sstream>

#include "patina/core/files.h"
#include "patina/core/hash.h"
#include "patina/core/version.h"
#include "whole_files.h"

namespace patina {
namespace {

constexpr std::size_t hash_digits = 32;

/// Every format has its stamp before its pixels or its vertices, so the search ends early.
std::optional<Stamp> find_stamp(std::istream& stream) {
  constexpr std::string_view key = "job_hash";
  constexpr std::size_t block = 1 << 16;
  constexpr std::size_t overlap = 256;
  std::string text(block + overlap, '\0');
  for (std::streamoff start = 0; stream.seekg(start); start += block) {
    stream.read(text.data(), std::ssize(text));
    const std::string_view part(text.data(), stream.gcount());
    for (std::size_t at = part.find(key); at < block; at = part.find(key, at + 1)) {
      if (std::optional<Stamp> stamp = parse_stamp(part.substr(at + key.size(), overlap))) return stamp;
    }
  }
  return std::nullopt;
}

}  // namespace

JobHash::JobHash(std::string_view stage) {
  add(version()).add(stage);
}

JobHash& JobHash::add(std::string_view value) {
  record_ += fmt::format("{}:{}", value.size(), value);
  return *this;
}

JobHash& JobHash::add(const Settings& settings) {
  add(std::to_string(settings.size()));
  for (const auto& [name, value] : settings) add(name).add(value);
  return *this;
}

std::string JobHash::text() const {
  return hash_bytes(record_);
}

bool FrameRange::clashes_with(const FrameRange& other) const {
  const auto precedes = [](const FrameRange& a, const FrameRange& b) {
    return a.last <= b.first && a.first < b.first && a.last < b.last;
  };
  return !precedes(*this, other) && !precedes(other, *this);
}

std::string Stamp::text() const {
  if (!sequence) return hash;
  return fmt::format("{} frames {}-{} of {}", hash, sequence->frames.first, sequence->frames.last, sequence->hash);
}

std::optional<Stamp> parse_stamp(std::string_view text) {
  // A format puts a type, a length or quotes between the name and the value.
  constexpr std::size_t latest_start = 24;
  for (std::size_t at = 0; at <= latest_start && at + hash_digits <= text.size(); ++at) {
    Stamp stamp{std::string(text.substr(at, hash_digits))};
    if (stamp.hash.find_first_not_of("0123456789abcdef") != std::string::npos) continue;
    std::istringstream rest{std::string(text.substr(at + hash_digits))};
    Sequence sequence;
    std::string word;
    char dash = 0;
    if (rest >> word && word == "frames" &&
        rest >> sequence.frames.first >> dash >> sequence.frames.last >> word >> sequence.hash) {
      sequence.hash.resize(hash_digits);
      stamp.sequence = sequence;
    }
    return stamp;
  }
  return std::nullopt;
}

std::optional<Stamp> read_stamp(const std::filesystem::path& file) {
  if (!is_regular_file(file)) return std::nullopt;
  std::ifstream stream(file, std::ios::binary);
  return find_stamp(stream);
}

bool keep_if_up_to_date(std::span<const std::filesystem::path> files, const std::string& stamp, Journal& journal) {
  for (const std::filesystem::path& file : files) journal.check_output(file);
  for (const std::filesystem::path& file : files) {
    journal.throw_if_cancelled();
    const std::optional<Stamp> found = read_stamp(file);
    if (!found || found->text() != stamp || !is_whole_file(file)) return false;
  }
  for (const std::filesystem::path& file : files) journal.note_output(file);
  return true;
}

void tell_skipped_frames(std::size_t skipped, std::size_t count, Journal& journal) {
  if (skipped > 0) journal.notice(fmt::format("skipped {} of {} frames, which are up to date", skipped, count));
}

}  // namespace patina
