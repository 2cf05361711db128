#include <gmock/gmock.h>

#include "support/imported.h"

namespace patina::test {
namespace {

TEST(Models, NeedNoRepair) {
  for (const auto& entry : std::filesystem::directory_iterator(source_path("models"))) {
    if (entry.path().extension() != ".obj" && entry.path().extension() != ".glb") continue;
    EXPECT_THAT(Imported(entry.path()).said, testing::Not(testing::ContainsRegex("dropped|turned"))) << entry.path();
    EXPECT_LT(entry.file_size(), 3'000'000U) << entry.path();
  }
}

TEST(Models, AreWhatTheGeneratorMakes) {
  const Scratch folder;
  if (folder.run("python3 --version").status != 0) GTEST_SKIP() << "there is no python3";
  const Outcome outcome = folder.run(R"(for model in "$MODELS"/*.obj; do
    python3 -B "$MODELS/generate.py" -o . "${model##*/}" && cmp "$model" "${model##*/}" || exit 1; done)");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

}  // namespace
}  // namespace patina::test
