#include <regex>

#include "patina/core/files.h"
#include "support/weather.h"
#include "workshop.h"

namespace patina::test {
namespace {

/// `patina`, with the sizes and counts of samples turned down.
constexpr const char* quick_patina = R"(
patina() {
  local command=$1 words=() picture='--size 40x32 --samples 1'
  local bake='--resolution 64 --rays 16 --streak-width 1% --curvature-radius 2%'
  shift
  while (($# > 0)); do
    case $command$1 in
      *--size | *--samples | *--resolution | *--streak-width | timelapse--frame-count) shift 2 ;;
      *--turntable) words+=("$1" 2) && shift 2 ;;
      *--years-at) words+=("$1" 1001=0,1002=20,1003=40) && shift 2 ;;
      *--frames) words+=("$1" 1-2) && shift 2 ;;
      *) words+=("$1") && shift ;;
    esac
  done
  case $command in
    preprocess) set -- $bake ;;
    render | wedge) set -- $picture ;;
    fit) set -- --no-picture ;;
    age) set -- $bake $picture ;;
    timelapse) set -- $bake $picture --frame-count 3 ;;
  esac
  command patina "$command" "$@" "${words[@]}"
}
for stage in preprocess grow render export inspect transfer; do eval "patina-$stage() { patina $stage \"\$@\"; }"; done
)";

std::string read_page(const std::filesystem::path& page) {
  Journal journal;
  return read_file(source_path(page), journal);
}

/// The page's `sh` blocks, but for the set-up commands, which are what runs this test.
std::string commands_of(const std::filesystem::path& page) {
  std::istringstream lines(read_page(page));
  std::string commands;
  bool in_block = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      in_block = line == "```sh";
    } else if (in_block && !line.starts_with("scripts/")) {
      commands += line + "\n";
    }
  }
  return commands;
}

TEST(Manual, TheReadmesCommandsWork) {
  const Workshop shop;
  shop.must("mv ball.obj statue.obj" + (quick_patina + commands_of("README.md")));
  for (const char* file : {"out/statue.aged.png", "out/statue.aged.glb", "statue.mp4"}) EXPECT_TRUE(shop.has(file));
}

TEST(Manual, TheTutorialsCommandsWork) {
  const Scratch scratch;
  scratch.write("london.epw", weather_text());
  scratch.must("ln -s \"$MODELS\" models" + (quick_patina + commands_of("docs/tutorial.md")));
  for (const char* file : {"showpiece.aged.png", "maps.png", "rubbed.png", "swatch.png", "chart.png", "restored.mp4"}) {
    EXPECT_TRUE(scratch.has(std::string("out/") + file)) << file;
  }
}

TEST(Manual, TheFirstReleasesCommandsWork) {
  const Workshop shop;
  shop.must(quick_patina + commands_of("tests/fixtures/version1/manual.md"));
  for (const char* file : {"out/restored.mp4", "f/aged.0002.glb", "look/aged.mtlx", "turn/0002.png", "blue.exr"}) {
    EXPECT_TRUE(shop.has(file)) << file;
  }
}

TEST(Manual, TheSecondReleasesCommandsWork) {
  const Workshop shop;
  shop.write("london.epw", weather_text());
  shop.must(quick_patina + commands_of("tests/fixtures/version2/manual.md"));
  for (const char* file : {"out/restored.mp4", "out/chart.png", "changed.exr", "own.exr", "chosen.exr", "coats.exr"}) {
    EXPECT_TRUE(shop.has(file)) << file;
  }
}

TEST(Manual, TheCommandsOfTheSecondReleasesOtherPagesWork) {
  const Workshop shop;
  shop.write("london.epw", weather_text());
  shop.must(quick_patina + commands_of("tests/fixtures/version2/other_pages.md"));
  for (const char* file : {"out/truck.aged.glb", "chart.svg", "sheet.png", "thinker.mp4", "lion_low.glb", "110.exr"})
    EXPECT_TRUE(shop.has(file)) << file;
}

TEST(Manual, TheReferenceIsWhatTheProgramsPrint) {
  const Scratch scratch;
  const std::string command =
      fmt::format("cd '{}'; scripts/write-reference | diff docs/reference.md -", source_path(".").string());
  const Outcome outcome = scratch.run(command);
  EXPECT_EQ(outcome.status, 0) << "run scripts/write-reference >docs/reference.md\n" << outcome.out << outcome.err;
}

TEST(Manual, EveryLinkLeadsToAFile) {
  std::vector<std::filesystem::path> pages{"README.md"};
  for (const auto& entry : std::filesystem::directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md") pages.push_back("docs" / entry.path().filename());
  }
  const std::regex link(R"re((?:\]\(|src=")([\w./-]+)[#)"])re");
  int count = 0;
  for (const std::filesystem::path& page : pages) {
    const std::string text = read_page(page);
    for (std::sregex_iterator match(text.begin(), text.end(), link), end; match != end; ++match, ++count) {
      EXPECT_TRUE(exists(source_path(page.parent_path() / match->str(1)))) << page << " links to " << match->str(1);
    }
  }
  EXPECT_GT(count, 20);
}

}  // namespace
}  // namespace patina::test
