#include "patina/core/files.h"

#include <gmock/gmock.h>

#include "patina/core/hash.h"
#include "patina/core/memory.h"
#include "support/scratch.h"

namespace patina {
namespace {

TEST(Files, AFailedWriteLeavesTheEarlierFileAndNothingElse) {
  const test::Scratch scratch;
  Journal journal;
  const auto file = scratch.write("a.txt", "earlier");
  const auto write_half = [&] {
    const PendingFile pending(file, journal);
    pending.fill("half");
    fail("disk full");
  };
  EXPECT_THROW(write_half(), Error);
  EXPECT_EQ(scratch.read("a.txt"), "earlier");
  EXPECT_EQ(scratch.must("ls -A"), "a.txt\n");
}

TEST(Files, AnInputIsNotReplacedUnderAnotherName) {
  const test::Scratch scratch;
  scratch.write("real/a.txt", "input");
  scratch.must("ln -s real link");
  Journal journal;
  read_file(scratch / "real/a.txt", journal);
  EXPECT_THAT(test::error_of([&] { write_file(scratch / "link/../link/a.txt", "output", journal); }),
              testing::HasSubstr("would replace one of the inputs"));
  EXPECT_EQ(scratch.read("real/a.txt"), "input");
}

TEST(Files, AJobsOwnOutputIsNotAnInput) {
  const test::Scratch scratch;
  Journal journal;
  write_file(scratch / "a.txt", "1", journal);
  read_file(scratch / "a.txt", journal);
  EXPECT_TRUE(journal.inputs().empty());
}

TEST(Files, TextLosesItsByteOrderMarkAndUtf16IsNamed) {
  const test::Scratch scratch;
  Journal journal;
  EXPECT_EQ(read_text(scratch.write("a", "\xef\xbb\xbfx"), journal), "x");
  const auto wide = scratch.write("b", std::string("\xff\xfex\0", 4));
  EXPECT_THAT(test::error_of([&] { read_text(wide, journal); }), testing::HasSubstr("UTF-8"));
}

TEST(Hash, AFileHashesAsItsBytes) {
  const test::Scratch scratch;
  const std::string bytes(700'001, 'x');
  EXPECT_EQ(hash_file(scratch.write("a", bytes)), hash_bytes(bytes));
  EXPECT_EQ(hash_bytes(""), "99aa06d3014798d86001c324468d497f");
}

TEST(Memory, AJobThatCannotFitIsRefusedWithTheMend) {
  EXPECT_THAT(test::error_of([] { require_memory(1e15, "this bake", "lower it"); }),
              testing::MatchesRegex("this bake needs about 1000000.0 GB.*; lower it"));
}

}  // namespace
}  // namespace patina
