#include "patina/picture/texture_set.h"

#include <gmock/gmock.h>

#include "support/scratch.h"

namespace patina::test {
namespace {

/// "colour normal height roughness metalness", with - for a map that is missing.
std::string maps_found(const std::vector<std::string>& files, const std::string& given) {
  const Scratch folder;
  for (const std::string& file : files) folder.write(file, "");
  const TextureSet set = find_texture_set(folder / given);
  std::string found = set.colour.filename().string() + " " + set.normal.value_or("-").filename().string();
  if (set.is_green_down) found += "(down)";
  for (const auto& map : {set.height, set.roughness, set.metalness}) {
    found +=
        map ? fmt::format(" {}{}:{}", map->is_inverted ? "1-" : "", map->file.filename().string(), map->channel) : " -";
  }
  return found;
}

TEST(TextureSet, IsFoundByTheNamesThatLibrariesAndProgramsGive) {
  const std::vector<std::string> haven{"rusty_metal_04_diff_1k.jpg", "rusty_metal_04_nor_dx_1k.exr",
                                       "rusty_metal_04_arm_1k.jpg", "rusty_metal_02_disp_1k.png"};
  for (const char* given : {"rusty_metal_04_diff_1k.jpg", "rusty_metal_04_arm_1k.jpg", ""}) {
    EXPECT_EQ(maps_found(haven, given),
              "rusty_metal_04_diff_1k.jpg rusty_metal_04_nor_dx_1k.exr(down) - rusty_metal_04_arm_1k.jpg:1 "
              "rusty_metal_04_arm_1k.jpg:2");
  }
  EXPECT_EQ(maps_found({"Rust4_2K-JPG_Color.jpg", "Rust4_2K-JPG_NormalDX.jpg", "Rust4_2K-JPG_NormalGL.jpg",
                        "Rust4_2K-JPG_Displacement.jpg"},
                       "Rust4_2K-JPG_Color.jpg"),
            "Rust4_2K-JPG_Color.jpg Rust4_2K-JPG_NormalGL.jpg Rust4_2K-JPG_Displacement.jpg:0 - -");
  EXPECT_EQ(maps_found({"Old Wall_Base_Color.png", "Old Wall_Gloss.png", "Old Wall_Metallic.PNG"}, ""),
            "Old Wall_Base_Color.png - - 1-Old Wall_Gloss.png:0 Old Wall_Metallic.PNG:0");
  EXPECT_EQ(maps_found({"rust.jpg", "rust_normal.png"}, "rust.jpg"), "rust.jpg rust_normal.png - - -");
}

TEST(TextureSet, TakesNoOtherPictureForOneOfItsMaps) {
  EXPECT_EQ(maps_found({"rusty_metal.jpg", "rusty_door.jpg"}, "rusty_metal.jpg"), "rusty_metal.jpg - - - -");
  EXPECT_EQ(maps_found({"a_diff_01.jpg", "a_nor_02.jpg"}, "a_diff_01.jpg"), "a_diff_01.jpg - - - -");
  EXPECT_THAT(error_of([] { maps_found({"a_diff.jpg", "b_diff.jpg"}, ""); }), testing::HasSubstr("several"));
  EXPECT_THAT(error_of([] { maps_found({"a_normal.jpg"}, "a_normal.jpg"); }), testing::HasSubstr("give the colour"));
}

}  // namespace
}  // namespace patina::test
