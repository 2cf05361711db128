#include <gmock/gmock.h>

#include <numeric>

#include "aged_shape.h"
#include "patina/scene/pose.h"

namespace patina::test {
namespace {

template <class T>
T mean_of(const std::vector<T>& values) {
  return std::accumulate(values.begin(), values.end(), T(0)) / static_cast<float>(values.size());
}

Image flat_image(const V3f& rgb, int size = 2) {
  Image image(size, size, 3);
  for (std::size_t i = 0; i < image.values.size(); ++i) image.values[i] = rgb[static_cast<int>(i % 3)];
  return image;
}

/// What a viewer makes of the normal texture in the middle of a flat node.
V3f viewed_normal(const Glb& glb, const std::string& node) {
  // Within a texel of the map the layers are ragged, so this is a mean of several places.
  const std::vector<V2f> uvs = glb.attribute<V2f>(node, "TEXCOORD_0");
  V4f texel(0);
  for (int i = 0; i < 16; ++i) {
    const V2f uv = mix(mean_of(uvs), uvs[i % uvs.size()], 0.04F * static_cast<float>(i));
    texel += glb.sample(glb.material(node).at("normalTexture"), uv) / 16;
  }
  const V3f normal = glb.attribute<V3f>(node, "NORMAL")[0];
  const V4f t = glb.attribute<V4f>(node, "TANGENT")[0];
  const V3f tangent(t.x, t.y, t.z);
  return tangent * (2 * texel.x - 1) + normal.cross(tangent) * t.w * (2 * texel.y - 1) + normal * (2 * texel.z - 1);
}

TEST(Glb, HasTheSourcesSizeAndPlace) {
  // The source has +Z up, is aged at twice its size, and 5,000 km from its origin.
  Mesh mesh = wall();
  mesh.source_to_model = {0.01, 0, 0, 0, 0, 0, -0.01, 0, 0, 0.01, 0, 0, -5e6, 0, 0, 1};
  AgedShape shape(mesh);
  shape.surface.header.parameters["scale"] = "2";
  const auto centre = [&](MeshSpace space) {
    shape.options.space = space;
    const Glb glb = shape.glb();
    return V3d(mean_of(glb.attribute<V3f>("Wall", "POSITION"))) * node_matrix(glb.json["nodes"][0]);
  };
  EXPECT_LT((centre(MeshSpace::source) - V3d(5e8 + 50, 0, 50)).length(), 1e-3);
  EXPECT_LT((shape.glb().attribute<V3f>("Wall", "NORMAL")[0] - V3f(0, -1, 0)).length(), 1e-6);
  EXPECT_LT((centre(MeshSpace::upright) - V3d(5e6 + 0.5, 0.5, 0) / 2).length(), 1e-3);
  EXPECT_LT((centre(MeshSpace::metres) - V3d(5e6 + 0.5, 0.5, 0)).length(), 1e-5);
}

TEST(Glb, KeepsAnyNameAsText) {
  const std::string name = "Tür \"1\" \\ <a>";
  AgedShape shape(wall(name));
  shape.mesh.materials[0].name = name;
  shape.set_base("copper");
  EXPECT_EQ(shape.glb().material(name)["name"], name);
}

TEST(Glb, NormalsLeanAwayFromAThickeningLayerOnAnyUvs) {
  Mesh mirrored = wall();
  for (V2f& uv : mirrored.source_uvs) uv = {uv.y, uv.x};
  for (const auto& [mesh, unwrap] :
       {std::pair{wall(), Unwrap::never}, std::pair{mirrored, Unwrap::never}, std::pair{mirrored, Unwrap::always}}) {
    AgedShape shape(mesh, unwrap);
    shape.coat("lacquer", [](const V3f& p) { return 1e5F * p.x + 2e5F * p.y; });
    const V3f normal = viewed_normal(shape.glb(), "Wall");
    EXPECT_LT(normal.x, -0.05F);
    EXPECT_NEAR(normal.y / normal.x, 2, 0.2);
  }
}

TEST(Glb, IsIridescentOnlyWhereAFilmShows) {
  AgedShape shape(combined({wall("Filmed"), quad({2, 0, 0}, {1, 0, 0}, {0, 1, 0}, "Bare")}));
  shape.set_base("copper", 0);
  shape.set_base("copper", 1);
  shape.coat("cuprite", evenly(0.06F));
  const Glb glb = shape.glb();
  const nlohmann::json& film = glb.material("Filmed").at("extensions").at("KHR_materials_iridescence");
  const V4f texel =
      glb.sample(film["iridescenceThicknessTexture"], mean_of(glb.attribute<V2f>("Filmed", "TEXCOORD_0")));
  EXPECT_NEAR(mix<float>(film["iridescenceThicknessMinimum"], film["iridescenceThicknessMaximum"], texel.y), 60, 2);
  EXPECT_GT(texel.x, 0);
  EXPECT_NEAR(film["iridescenceIor"], 3.1, 0.05);
  EXPECT_THAT(glb.json["extensionsUsed"], testing::Contains("KHR_materials_iridescence"));
  EXPECT_FALSE(glb.material("Bare").contains("extensions"));

  shape.coat("brochantite", evenly(40));
  EXPECT_THAT(shape.glb().json["extensionsUsed"], testing::ElementsAre("KHR_materials_specular"));
}

TEST(Glb, ChalkHasNoSheenAndTheAssetsOwnSurfaceKeepsIts) {
  AgedShape shape(wall());
  shape.coat("brochantite", [](const V3f& p) { return p.x > 0.5F ? 100.0F : 0.0F; });
  const Glb glb = shape.glb();
  const nlohmann::json& sheen = glb.material("Wall")["extensions"]["KHR_materials_specular"].at("specularColorTexture");
  EXPECT_EQ(glb.sample(sheen, {0.25F, 0.5F}).x, 1);
  EXPECT_LT(linear_from_srgb(glb.sample(sheen, {0.75F, 0.5F}).x), 0.1F);
}

TEST(Glb, HasAMaterialForEachTile) {
  AgedShape shape(walls_on_two_tiles());
  shape.set_base("copper", 0);
  shape.set_base("limestone", 1);
  const Glb glb = shape.glb();
  EXPECT_EQ(glb.material("Near")["name"], "Sheet.1001");
  EXPECT_EQ(glb.material("Far")["name"], "Sheet.1012");
  EXPECT_EQ(mean_of(glb.attribute<V2f>("Far", "TEXCOORD_0")), V2f(1.5F, -0.5F));
  EXPECT_EQ(mean_of(glb.attribute<V2f>("Far", "TEXCOORD_1")), V2f(0.5F));
  EXPECT_EQ(glb.material("Far")["normalTexture"]["texCoord"], 1);
  EXPECT_EQ(glb.sample(glb.material("Near")["pbrMetallicRoughness"]["metallicRoughnessTexture"], V2f(0.5F)).z, 1);
  EXPECT_EQ(glb.sample(glb.material("Far")["pbrMetallicRoughness"]["metallicRoughnessTexture"], V2f(0.5F)).z, 0);
}

TEST(Glb, PartsThatDoNotAgeKeepTheirOwnTextures) {
  Mesh mesh = combined({wall(), quad({2, 0, 0}, {1, 0, 0}, {0, 1, 0}, "Tree"), as_occluder(floor(4))});
  mesh.textures = {{"bark.png", encode_png(flat_image({0.2F, 0.4F, 0.6F}))}};
  for (SourceMaterial& material : mesh.materials) material.base_colour_texture = {0};
  AgedShape shape(mesh, Unwrap::always);
  shape.set_base("copper");
  const Glb glb = shape.glb();
  const auto colours = [&](const char* node) {
    return glb.texture_bytes(glb.material(node)["pbrMetallicRoughness"]["baseColorTexture"]);
  };
  EXPECT_EQ(colours("Tree"), mesh.textures[0].bytes);
  EXPECT_EQ(colours("Floor"), mesh.textures[0].bytes);
  EXPECT_NE(colours("Wall"), mesh.textures[0].bytes);
  EXPECT_EQ(glb.json["images"].size(), 4);
}

TEST(Glb, LeavesOutTheSurroundings) {
  Mesh mesh = combined({wall(), as_occluder(floor(4))});
  mesh.parts[1].surroundings = true;
  const Glb glb = AgedShape(mesh).glb();
  ASSERT_EQ(glb.json["nodes"].size(), 1);
  EXPECT_EQ(glb.json["nodes"][0]["name"], "Wall");
}

TEST(Glb, KeepsCutOutsAndEmissionAgedOrNot) {
  // The left half is a hole.
  Image fence(2, 1, 4, 1);
  fence.at(0, 0)[3] = 0.6F;
  Mesh mesh = wall();
  mesh.textures = {{"fence.png", encode_png(fence)}};
  SourceMaterial& own = mesh.materials[0];
  own.base_colour_texture = own.emission_texture = {0};
  own.alpha_mode = AlphaMode::mask;
  own.alpha_cutoff = 0.8F;
  own.emission = {4, 2, 0};
  AgedShape shape(mesh);
  for (const bool is_aged : {false, true}) {
    const Glb glb = shape.glb();
    const nlohmann::json& material = glb.material("Wall");
    const auto alpha = [&](float u) {
      return glb.sample(material["pbrMetallicRoughness"]["baseColorTexture"], {u, 0.5F}).w;
    };
    EXPECT_EQ(material.at("alphaMode"), "MASK");
    EXPECT_LT(alpha(0.45F), material.value("alphaCutoff", 0.5F));
    EXPECT_GT(alpha(0.55F), material.value("alphaCutoff", 0.5F));
    const V4f glow = glb.sample(material.at("emissiveTexture"), {0.75F, 0.5F});
    const std::vector<float> factor = material.at("emissiveFactor");
    EXPECT_GT(factor[0] * linear_from_srgb(glow.x), 0.5F);
    EXPECT_NEAR(factor[1] * linear_from_srgb(glow.y), factor[0] * linear_from_srgb(glow.x) / 2, 0.01F);
    EXPECT_EQ(factor[2] * glow.z, 0);
    EXPECT_EQ(material.at("extensions").at("KHR_materials_emissive_strength").at("emissiveStrength"), 4);
    EXPECT_EQ(glb.texture_bytes(material["emissiveTexture"]) == mesh.textures[0].bytes, !is_aged);
    if (!is_aged) shape.coat("dust", evenly(1));
  }
  shape.write("t");
  EXPECT_EQ(shape.texel("t/aged_opacity.png", {0.25F, 0.5F}).x, 0);
  EXPECT_EQ(shape.texel("t/aged_opacity.png", {0.75F, 0.5F}).x, 1);
}

TEST(Glb, OwnTexturesThatGltfCannotHoldAreConverted) {
  Mesh mesh = wall();
  const Image linear = flat_image(V3f(0.2159F));
  mesh.textures = {{"colour.exr", encode_exr({{&linear, {"R", "G", "B"}}})},
                   {"rough.png", encode_png(flat_image({0.2F, 0, 0}))},
                   {"metal.png", encode_png(flat_image({0.8F, 0, 0}, 4))}};
  mesh.materials[0].metalness = 1;
  mesh.materials[0].base_colour_texture = {0};
  mesh.materials[0].roughness_texture = {1};
  mesh.materials[0].metalness_texture = {2};
  const Glb glb = AgedShape(mesh).glb();
  const nlohmann::json& material = glb.material("Wall")["pbrMetallicRoughness"];
  EXPECT_NEAR(glb.sample(material["baseColorTexture"], V2f(0.5F)).x * 255, 128, 0.01);
  EXPECT_NEAR(glb.sample(material["metallicRoughnessTexture"], V2f(0.5F)).y, 0.2, 1e-3);
  EXPECT_NEAR(glb.sample(material["metallicRoughnessTexture"], V2f(0.5F)).z, 0.8, 1e-3);
}

TEST(Glb, MasksOnlyKeepsTilingUvsAndPutsMasksOnASecondSet) {
  Mesh mesh = wall();
  for (V2f& uv : mesh.source_uvs) uv *= 8;
  mesh.textures = {{"brick.png", encode_png(flat_image({0.6F, 0.2F, 0.1F}))}};
  mesh.materials[0].base_colour_texture = {0};
  AgedShape shape(mesh, Unwrap::always);
  shape.coat("soot", [](const V3f& p) { return p.y > 0.5F ? 10.0F : 0.0F; });
  shape.options.masks_only = true;
  const Glb glb = shape.glb();
  const nlohmann::json& material = glb.material("Wall");
  EXPECT_EQ(glb.texture_bytes(material["pbrMetallicRoughness"]["baseColorTexture"]), mesh.textures[0].bytes);
  const nlohmann::json& mask = material.at("extras").at("patina:masks").at(0);
  EXPECT_EQ(mask["layer"], "soot");
  const std::vector<V3f> positions = glb.attribute<V3f>("Wall", "POSITION");
  for (std::size_t i = 0; i < positions.size(); ++i) {
    EXPECT_EQ(glb.attribute<V2f>("Wall", "TEXCOORD_0")[i], V2f(8 * positions[i].x, 1 - 8 * positions[i].y));
    EXPECT_EQ(glb.sample(mask, glb.attribute<V2f>("Wall", "TEXCOORD_1")[i]).x, positions[i].y);
  }
  EXPECT_THAT(shape.write("t/"), testing::ElementsAre("t/aged_mask_soot.png", "t/aged_mesh.glb"));
}

TEST(Glb, MasksArePackedFourTogetherAndEmptyOnesLeftOut) {
  AgedShape shape(wall());
  float thickness_um = 0;
  for (const char* layer : {"dust", "soot", "silt", "wax", "chalk", "algae"}) shape.coat(layer, evenly(thickness_um++));
  shape.options.mask_thickness = Thickness{5};
  shape.options.masks_only = true;
  shape.options.mask_packing = MaskPacking::rgba;
  EXPECT_THAT(shape.write("t/"),
              testing::ElementsAre("t/aged_masks_algae.png", "t/aged_masks_soot+silt+wax+chalk.png"));
  const V4f packed = shape.texel("t/aged_masks_soot+silt+wax+chalk.png");
  EXPECT_TRUE(packed.equalWithAbsError({0.2F, 0.4F, 0.6F, 0.8F}, 0.005F)) << packed;
  const Glb textured = shape.glb();
  const nlohmann::json& wax = textured.material("Wall").at("extras").at("patina:masks").at(2);
  EXPECT_EQ(wax["channel"], "b");
  EXPECT_EQ(textured.sample(wax, V2f(0.5F)), packed);

  shape.options.mask_packing = MaskPacking::vertices;
  const Glb coloured = shape.glb();
  EXPECT_EQ(coloured.material("Wall").at("extras").at("patina:masks").at(4),
            nlohmann::json({{"layer", "algae"}, {"attribute", "COLOR_1"}, {"channel", "r"}}));
  using Bytes = std::array<std::uint8_t, 4>;
  EXPECT_THAT(coloured.attribute<Bytes>("Wall", "COLOR_0"), testing::Each(Bytes{51, 102, 153, 204}));
  EXPECT_FALSE(coloured.json.contains("images"));
  EXPECT_THAT(error_of([&] { shape.write("v/"); }), testing::HasSubstr("write to a .glb"));
}

}  // namespace
}  // namespace patina::test
