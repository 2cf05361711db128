// Files are written, imported and stored, and then read at a point of a panel that faces +Z.
#include "patina/texturing/source_materials.h"

#include <gmock/gmock.h>

#include "patina/picture/image_files.h"
#include "patina/scene/prepared.h"
#include "support/classic_files.h"
#include "support/imported.h"

namespace patina::test {
namespace {

using testing::HasSubstr;

constexpr float step = 0.005F;

/// Rows from the top.
std::string png_of(int width, const std::vector<V4f>& pixels) {
  Image image(width, static_cast<int>(pixels.size()) / width, 4);
  for (std::size_t i = 0; i < image.values.size(); ++i) image.values[i] = pixels[i / 4][static_cast<int>(i % 4)];
  return encode_png(image);
}

const V4f red(1, 0, 0, 1);
const V4f green(0, 1, 0, 1);

struct Panel {
  explicit Panel(const Imported& imported) : mesh(decode_mesh(encode_mesh(imported.mesh))) {}
  explicit Panel(const Scene& scene) : Panel(import_bytes("a.glb", scene.to_glb())) {}

  SourceSample at(float x, float y, float footprint_m = 0) const {
    for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
      const auto corner = [&](int k) {
        return V2f(mesh.positions[mesh.triangles[t][k]].x, mesh.positions[mesh.triangles[t][k]].y);
      };
      const V2f a = corner(1) - corner(0);
      const V2f b = corner(2) - corner(0);
      const V2f p = V2f(x, y) - corner(0);
      const V2f weights = V2f(p.cross(b), a.cross(p)) / a.cross(b);
      if (weights.x >= 0 && weights.y >= 0 && weights.x + weights.y <= 1) return materials.at(t, weights, footprint_m);
    }
    fail("no triangle is there");
  }

  /// R where it is red and G where it is green, at eight steps along a row.
  std::string row(float y = 0.5F) const {
    std::string letters;
    for (int i = 0; i < 8; ++i) letters += at((i + 0.5F) / 8, y).base_colour.x > 0.5F ? 'R' : 'G';
    return letters;
  }

  Mesh mesh;
  Journal journal;
  SourceMaterials materials{mesh, journal};
};

Scene textured(const Json& material, const std::string& png, const Json& sampler = Json::object()) {
  Scene scene = instanced_scene(quad({0, 0, 0}, {1, 0, 0}, {0, 1, 0}), "[{}]"_json, material);
  add_encoded_texture(scene, png, sampler);
  return scene;
}

Json colour_through(const Json& transform) {
  return {{"pbrMetallicRoughness",
           {{"baseColorTexture", {{"index", 0}, {"extensions", {{"KHR_texture_transform", transform}}}}}}}};
}

Imported obj_with(const Scratch& scratch, const std::string& material) {
  std::filesystem::create_directories(scratch / "sub");
  scratch.write("sub/my file.mtl", "newmtl a\n" + material);
  return Imported(scratch.write("a.obj",
                                "mtllib \"sub/my file.mtl\"\nusemtl a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
                                "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"));
}

TEST(SourceMaterials, ATextureWrapsAsItsSamplerSays) {
  const Json twice = colour_through({{"scale", {2, 2}}});
  const auto row = [&](int wrap) { return Panel(textured(twice, png_of(2, {red, green}), {{"wrapS", wrap}})).row(); };
  EXPECT_EQ(row(10497), "RRGGRRGG");
  EXPECT_EQ(row(33071), "RRGGGGGG");
  EXPECT_EQ(row(33648), "RRGGGGRR");
}

TEST(SourceMaterials, ATextureIsTurnedAndOnTheSetThatItsTransformNames) {
  // A quarter turn takes (u, v) to (v, -u), with V down.
  const Panel turned(textured(colour_through({{"rotation", pi / 2}}), png_of(1, {red, green})));
  EXPECT_EQ(turned.row(), "GGGGRRRR");
  EXPECT_EQ(Panel(textured(colour_through({{"texCoord", 1}}), png_of(4, {red, green, red, red}))).row(), "RRRRGGGG");
}

TEST(SourceMaterials, EachTextureHasItsOwnMapping) {
  Json material = colour_through(Json::object());
  material["normalTexture"] =
      R"({"index": 1, "texCoord": 1, "extensions": {"KHR_texture_transform": {"scale": [4, 4]}}})"_json;
  Scene scene = textured(material, png_of(2, {red, green}));
  add_encoded_texture(scene, png_of(2, {{0.8F, 0.5F, 0.9F, 1}, {0.5F, 0.8F, 0.9F, 1}}));
  const Panel panel(scene);
  EXPECT_EQ(panel.row(), "RRRRGGGG");
  EXPECT_TRUE(panel.at(0.625F, 0.5F).normal.equalWithAbsError({0.6F, 0, 0.8F}, 0.01F));
  EXPECT_TRUE(panel.at(0.875F, 0.5F).normal.equalWithAbsError({0, 0.6F, 0.8F}, 0.01F));
  EXPECT_NEAR(panel.materials.texels_per_metre(0), 2 * std::sqrt(2), 1e-4);
}

TEST(SourceMaterials, AWideFootprintAveragesLightAndANarrowOneDoesNot) {
  const Panel panel(textured(colour_through(Json::object()), png_of(2, {red, green, green, red})));
  EXPECT_EQ(panel.at(0.25F, 0.75F, 0.5F).base_colour, V3f(1, 0, 0));
  EXPECT_NEAR(panel.at(0.25F, 0.75F, 1).base_colour.x, 0.5F, step);
}

TEST(SourceMaterials, FactorsMultiplyTheirTextures) {
  const auto material = R"({"alphaMode": "BLEND", "emissiveFactor": [0, 1, 0], "emissiveTexture": {"index": 0},
      "occlusionTexture": {"index": 0, "strength": 0.5},
      "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.5], "baseColorTexture": {"index": 0},
                               "roughnessFactor": 0.5, "metallicRoughnessTexture": {"index": 0}},
      "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 10},
                     "KHR_materials_transmission": {"transmissionFactor": 0.5, "transmissionTexture": {"index": 0}}}})"_json;
  const SourceSample look = Panel(textured(material, png_of(1, {{0.2F, 0.4F, 0.6F, 0.8F}}))).at(0.3F, 0.6F);
  EXPECT_NEAR(look.alpha, 0.4F, step);
  EXPECT_NEAR(look.roughness, 0.2F, step);
  EXPECT_NEAR(look.metalness, 0.6F, step);
  EXPECT_NEAR(look.occlusion, 0.6F, step);
  EXPECT_NEAR(look.transmission, 0.1F, step);
  EXPECT_NEAR(look.emission.y, 10 * linear_from_srgb(0.4F), step);
}

TEST(SourceMaterials, SpecularGlossinessAndUnlitBecomeMetallicRoughness) {
  const auto look = [](const char* name, const Json& values) {
    return Panel(textured({{"extensions", {{name, values}}}}, png_of(1, {{1, 1, 1, 0.6F}}))).at(0.3F, 0.6F);
  };
  const char* older = "KHR_materials_pbrSpecularGlossiness";
  const SourceSample paint =
      look(older, R"({"diffuseFactor": [0.5, 0, 0, 1], "specularFactor": [0.04, 0.04, 0.04]})"_json);
  EXPECT_NEAR(paint.metalness, 0, step);
  EXPECT_NEAR(paint.base_colour.x, 0.5F, step);
  const SourceSample gold = look(older, R"({"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.8, 0.3],
                                          "specularGlossinessTexture": {"index": 0}})"_json);
  EXPECT_NEAR(gold.metalness, 1, step);
  EXPECT_NEAR(gold.roughness, 0.4F, step);
  EXPECT_TRUE(gold.base_colour.equalWithAbsError({1, 0.8F, 0.3F}, step));
  const SourceSample scan = look("KHR_materials_unlit", Json::object());
  EXPECT_EQ(std::pair(scan.metalness, scan.roughness), std::pair(0.0F, 1.0F));
}

TEST(SourceMaterials, AnMtlHasBlendersMeanings) {
  const Scratch scratch;
  const SourceSample plain = Panel(obj_with(scratch, "Kd 0.5\nNs 0\nTr 0.25")).at(0.3F, 0.6F);
  EXPECT_EQ(std::tuple(plain.base_colour, plain.roughness, plain.alpha), std::tuple(V3f(0.5F), 1.0F, 0.75F));

  scratch.write("sub/old wall.png", png_of(2, {red, green}));
  scratch.write("sub/grey.png", encode_png(Image(1, 1, 1, 0.2F)));
  scratch.write("sub/tilt.png", png_of(1, {{0.8F, 0.5F, 0.9F, 1}}));
  const Panel panel(obj_with(scratch,
                             "Kd 0.1 0.1 0.1\nmap_Kd -s 2 2 -o 0.25 0 0 \"old wall.png\"\nmap_Ns grey.png\n"
                             "map_refl grey.png\nmap_d grey.png\nmap_Bump -bm 1.0 tilt.png"));
  EXPECT_EQ(panel.row(), "RGGRRGGR");
  const SourceSample look = panel.at(0.3F, 0.6F);
  for (const float value : {look.roughness, look.metalness, look.alpha}) EXPECT_NEAR(value, 0.2F, step);
  EXPECT_TRUE(look.normal.equalWithAbsError({0.6F, 0, 0.8F}, 0.01F));
}

TEST(SourceMaterials, WhatCannotBeReadLeavesTheFactorWithAWarning) {
  const Scratch scratch;
  scratch.write("torn.png", "no picture");
  const Panel panel(obj_with(scratch, "Kd 0.25 0.5 0\nmap_Kd torn.png"));
  EXPECT_EQ(panel.at(0.3F, 0.6F).base_colour, V3f(0.25F, 0.5F, 0));
  EXPECT_THAT(panel.journal.warnings(), testing::ElementsAre(HasSubstr("torn.png")));
}

TEST(SourceMaterials, HeightsTiltTheNormalDownTheirSlope) {
  const Scratch scratch;
  Image heights(256, 256, 1);
  for (int i = 0; i < 256 * 256; ++i) heights.values[i] = static_cast<float>(i % 256) / 255;
  scratch.write("ramp.png", encode_png(heights));
  // White stands 1/256 of the width over black, so a scale of 128 makes the slope a half.
  for (const std::string key : {"bump", "disp"}) {
    const Panel panel(obj_with(scratch, key + " -bm 128 ramp.png"));
    EXPECT_TRUE(panel.at(0.3F, 0.6F).normal.equalWithAbsError(V3f(-0.5F, 0, 1).normalized(), 0.04F)) << key;
  }
}

TEST(SourceMaterials, AnFbxHasBlendersMeaningsAndItsColoursDoNotTintATexture) {
  const Scratch scratch;
  scratch.write("grey.png", encode_png(Image(1, 1, 3, 0.2F)));
  const std::string fbx = panel_fbx(R"(P: "DiffuseColor", "Color", "", "A",1,1,1
P: "ReflectionColor", "Color", "", "A",1,1,1
P: "ReflectionFactor", "Number", "", "A",0.75)",
                                    "Texture: 4, \"Texture::t\", \"\" {\nRelativeFilename: \"grey.png\"\n}",
                                    "C: \"OP\",4,3, \"DiffuseColor\"\nC: \"OP\",4,3, \"ShininessExponent\"");
  const SourceSample look = Panel(Imported(scratch.write("a.fbx", fbx))).at(0.3F, 0.6F);
  EXPECT_TRUE(look.base_colour.equalWithAbsError(V3f(linear_from_srgb(0.2F)), 1e-4F));
  EXPECT_NEAR(look.roughness, 0.2F, step);
  EXPECT_EQ(look.metalness, 0.75F);
}

TEST(SourceMaterials, APlysFacesHaveTheirOwnColoursOrTextures) {
  const Scratch scratch;
  scratch.write("0.png", png_of(1, {red}));
  scratch.write("1.png", png_of(1, {green}));
  const auto row = [&](const std::string& comments, const std::string& properties, const std::string& first,
                       const std::string& second) {
    return Panel(Imported(scratch.write(
                     "a.ply",
                     "ply\nformat ascii 1.0\n" + comments +
                         "element vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement face 2\n"
                         "property list uchar int vertex_indices\n" +
                         properties + "end_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2 " + first + "\n3 0 2 3 " +
                         second + "\n")))
        .row();
  };
  EXPECT_EQ(row("", "property uchar red\nproperty uchar green\nproperty uchar blue\n", "200 0 0", "0 255 0"),
            "GGGGRRRR");
  EXPECT_EQ(row("comment TextureFile 0.png\ncomment TextureFile 1.png\n",
                "property list uchar float texcoord\nproperty int texnumber\n", "6 0 0 1 0 1 1 1", "6 0 0 1 1 0 1 0"),
            "RRRRGGGG");
}

TEST(SourceMaterials, PremultipliedColourIsUndoneOnce) {
  const Scratch scratch;
  scratch.write("a.1001.png", png_of(1, {{srgb_from_linear(0.6F), 0, 0, 0.5F}}));
  scratch.must(
      "oiiotool --pattern constant:color=0.4,0,0,0.5 2x2 4 -d uint8 -otex a.1001.tx\n"
      "oiiotool --pattern constant:color=0.3,0,0,0.5 2x2 4 -o a.1001.exr");
  scratch.write("a.obj", "mtllib a.mtl\nusemtl m\n" + to_obj(quad({0, 0, 0}, {1, 0, 0}, {0, 1, 0})));
  for (const std::string name : {"a.1001.exr", "a.<UDIM>.exr", "a.1001.tx", "a.<UDIM>.tx", "a.<UDIM>.png"}) {
    scratch.write("a.mtl", "newmtl m\nmap_Kd " + name + "\n");
    // One step of a byte that was halved comes to 0.014.
    EXPECT_NEAR(Panel(Imported(scratch / "a.obj")).at(0.3F, 0.6F).base_colour.x, 0.6, 0.02) << name;
  }
}

}  // namespace
}  // namespace patina::test
