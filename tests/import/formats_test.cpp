#include <gmock/gmock.h>

#include "patina/scene/prepared.h"
#include "support/imported.h"

namespace patina::test {
namespace {

using testing::HasSubstr;

const std::string square_obj =
    "v 0 0 0\nv 1.5 0 0\nv 1.5 0.5 0\nv 0 0.5 0\nvt 0.5 0\nvt 1 0\nvt 1 0.5\nvt 0.5 0.5\n"
    "f 1/1 2/2 3/3 4/4\n";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string square_ply(const std::string& element, const std::string& faces) {
  return "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement " +
         element + "\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n2 0 0\n0 1 0\n2 1 0\n" + faces;
}

TEST(Formats, AnObjReadsTheSameHoweverItWasSaved) {
  const std::string plain = encode_mesh(import_bytes("a.obj", square_obj).mesh);
  for (const std::string& text :
       {"\xef\xbb\xbf" + square_obj, replaced(square_obj, "\n", "\r\n"), replaced(square_obj, "\n", "\r"),
        replaced(square_obj, ".", ","), replaced(square_obj, "0.5", ".5"), replaced(square_obj, " ", "\t "),
        replaced(square_obj, "\n", "\n  "), replaced(square_obj, "\n", " # 1 remark\n"),
        replaced(square_obj, "1.5", "+15E-1"), replaced(square_obj, "1/1 2/2 3/3 4/4\n", "-4/-4 -3/-3 -2/-2 -1/-1"),
        replaced(square_obj, "2/2 ", "2/2 \\\n")}) {
    std::string read;
    EXPECT_EQ(error_of([&] { read = encode_mesh(import_bytes("a.OBJ", text).mesh); }), "no error") << text;
    EXPECT_TRUE(read == plain) << text;
  }
}

TEST(Formats, ANameIsAlwaysValidUtf8) {
  EXPECT_EQ(import_bytes("a.obj", "o T\u00fcr\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").mesh.parts[0].object, "T\u00fcr");
  const Imported latin = import_bytes("a.obj", "o T\xfcr\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  EXPECT_EQ(latin.mesh.parts[0].object, "T\ufffdr");
  EXPECT_THAT(latin.said, HasSubstr("is not UTF-8"));
}

TEST(Formats, NoFaceOfAnObjIsLostWithoutAWord) {
  const std::string start = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\n";
  EXPECT_THAT(refusal("a.obj", start + "F 2 4 3\n"), HasSubstr("a.obj:6: this line has a capital keyword"));
  EXPECT_THAT(refusal("a.obj", start + "f\u00a02 4 3\n"), HasSubstr("non-breaking space"));
  EXPECT_THAT(refusal("a.obj", start + "f 2 4 3/"), HasSubstr("cut short"));
}

TEST(Formats, ObjVertexColoursAreSrgbWithOrWithoutAlpha) {
  for (const std::string colour : {" 1 0.5 0\n", " 1 0.5 0 1\n"}) {
    const Mesh mesh = import_bytes("a.obj", replaced("v 0 0 0;v 1 0 0;v 0 1 0;f 1 2 3\n", ";", colour)).mesh;
    ASSERT_EQ(mesh.colours.size(), 3U);
    EXPECT_NEAR(mesh.colours[0].y, 0.214, 1e-3);
  }
}

TEST(Formats, AConcavePolygonKeepsItsArea) {
  const std::string arrow = "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\nf 1 2 3 4\n";
  EXPECT_DOUBLE_EQ(ageing_area(import_bytes("a.obj", arrow).mesh), 4);
}

TEST(Formats, ATriangleStripIsExpanded) {
  const Imported strip = import_bytes("a.ply", square_ply("tristrips 1", "4 0 1 2 3\n"));
  ASSERT_EQ(strip.mesh.triangles.size(), 2U);
  for (const std::size_t t : {0, 1}) EXPECT_EQ(area_vector(strip.mesh, t), V3d(0, 0, 1));
  EXPECT_THAT(strip.said, testing::Not(HasSubstr("turned")));
}

TEST(Formats, APlyReadsTheSameInEveryEncoding) {
  const std::string text = square_ply("face 1", "4 0 1 3 2\n");
  const std::string plain = encode_mesh(import_bytes("a.ply", text).mesh);
  EXPECT_TRUE(encode_mesh(import_bytes("a.ply", replaced(text, "\n", "\r\n")).mesh) == plain);
  for (const bool is_big : {false, true}) {
    std::string bytes =
        replaced(text.substr(0, text.find("0 0 0")), "ascii", is_big ? "binary_big_endian" : "binary_little_endian");
    const auto append = [&](std::uint32_t word) {
      for (int i = 0; i < 4; ++i) bytes += static_cast<char>(word >> 8 * (is_big ? 3 - i : i));
    };
    for (const float x : {0, 0, 0, 2, 0, 0, 0, 1, 0, 2, 1, 0}) append(std::bit_cast<std::uint32_t>(x));
    bytes += '\4';
    for (const int index : {0, 1, 3, 2}) append(index);
    EXPECT_TRUE(encode_mesh(import_bytes("a.ply", bytes).mesh) == plain);
    EXPECT_THAT(refusal("a.ply", bytes.substr(0, bytes.size() - 3)), HasSubstr("cut short"));
  }
}

TEST(Formats, AnStlIsWeldedAndKeepsItsHardEdges) {
  const Mesh brick = bare_brick();
  std::string text = "solid brick\n";
  for (const Triangle& triangle : brick.triangles) {
    text += "facet normal 0 0 0\nouter loop\n";
    for (const std::uint32_t v : triangle) {
      text += fmt::format("vertex {} {} {}\n", brick.positions[v].x, brick.positions[v].y, brick.positions[v].z);
    }
    text += "endloop\nendfacet\n";
  }
  const Imported stl = import_bytes("a.stl", text + "endsolid brick\n");
  EXPECT_NEAR(stl.volume(), 6, 1e-9);
  EXPECT_EQ(stl.mesh.positions.size(), 24U);
  for (const V3f& n : stl.mesh.normals) EXPECT_FLOAT_EQ(std::abs(n.x) + std::abs(n.y) + std::abs(n.z), 1);

  for (char& letter : text) letter = static_cast<char>(std::toupper(letter));
  EXPECT_EQ(import_bytes("a.STL", text + "ENDSOLID BRICK\n").mesh.positions, stl.mesh.positions);
}

TEST(Formats, MirroredAndBarelyMovedInstancesAreRight) {
  const auto nodes = R"([{"name": "A", "translation": [0.004, 0, 0]}, {"name": "B", "scale": [-1, 1, 1]}])"_json;
  const Imported pair = import_bytes("a.glb", instanced_glb(box({1, 0, 0}, {2, 1, 1}), nodes));
  EXPECT_NEAR(pair.volume(), 2, 1e-5);
  EXPECT_FLOAT_EQ(ageing_bounds(pair.mesh).size().x, 4.004F);
  EXPECT_THAT(pair.said, testing::Not(HasSubstr("turned")));
  for (std::size_t t = 0; t < pair.mesh.triangles.size(); ++t) {
    EXPECT_GT(V3f(area_vector(pair.mesh, t)).dot(pair.mesh.normals[pair.mesh.triangles[t][0]]), 0.49F);
  }
}

TEST(Formats, AGltfMaterialSurvivesThePreparedMesh) {
  const auto material = R"({"name": "Leaf", "alphaMode": "MASK", "alphaCutoff": 0.25, "emissiveFactor": [0, 0.5, 0],
      "pbrMetallicRoughness": {"baseColorFactor": [0.25, 0.5, 0, 1], "roughnessFactor": 0.75}})"_json;
  const Mesh mesh = import_bytes("a.glb", instanced_glb(sphere({0, 0, 0}, 1, 8), "[{}]"_json, material)).mesh;
  const Mesh stored = decode_mesh(encode_mesh(mesh));
  EXPECT_EQ(std::tie(stored.positions, stored.normals, stored.source_uvs, stored.triangles),
            std::tie(mesh.positions, mesh.normals, mesh.source_uvs, mesh.triangles));
  const SourceMaterial& leaf = stored.materials.at(0);
  EXPECT_EQ(std::tie(leaf.name, leaf.alpha_mode, leaf.alpha_cutoff, leaf.roughness),
            std::tuple("Leaf", AlphaMode::mask, 0.25F, 0.75F));
  EXPECT_EQ(leaf.base_colour, V4f(0.25F, 0.5F, 0, 1));
  EXPECT_EQ(leaf.emission, V3f(0, 0.5F, 0));
}

TEST(Formats, ALargePreparedMeshIsPackedWithNoLoss) {
  Mesh mesh = sphere({0, 0, 0}, 1, 512);
  ASSERT_GT(mesh.positions.size(), 100'000);
  mesh.triangles.pop_back();  // an odd count of 16-bit numbers
  mesh.triangle_parts.pop_back();
  std::string glb = encode_mesh(mesh);
  const Mesh stored = decode_mesh(glb);
  EXPECT_TRUE(std::tie(stored.positions, stored.normals, stored.source_uvs, stored.triangles, stored.triangle_parts) ==
              std::tie(mesh.positions, mesh.normals, mesh.source_uvs, mesh.triangles, mesh.triangle_parts));
  EXPECT_LT(glb.size(), (24 * mesh.positions.size() + 12 * mesh.triangles.size()) / 2);
  glb[glb.size() / 2] ^= 1;
  EXPECT_THAT(error_of([&] { decode_mesh(glb); }), HasSubstr("damaged"));
}

TEST(Formats, SideFilesAreFoundDespiteSpacesAccentsAndWindowsPaths) {
  const Scratch folder;
  std::filesystem::create_directories(folder / "mes modèles/textures");
  folder.write("mes modèles/textures/Écorce grise.PNG", "\x89PNG and so on");
  folder.write("mes modèles/chêne vert.mtl", "\xef\xbb\xbfnewmtl Bois\r\nmap_Kd C:\\old\\Écorce grise.png\r\n");
  const auto file = folder.write("mes modèles/chêne.obj", "mtllib chêne vert.mtl\no Chêne\nusemtl Bois\n" + square_obj);
  const Imported oak(file);
  EXPECT_EQ(oak.inputs.size(), 3U);
  EXPECT_EQ(oak.mesh.parts[0].object, "Chêne");
  EXPECT_TRUE(oak.mesh.materials[0].base_colour_texture);

  std::filesystem::remove_all(folder / "mes modèles/textures");
  EXPECT_THAT(Imported(file).said, HasSubstr("Écorce grise.png is missing"));
}

TEST(Formats, AnMtlHasAHighlightOnlyIfItSpeaksOfOne) {
  const Scratch folder;
  const auto file = folder.write("a.obj", "mtllib a.mtl\nusemtl A\n" + square_obj);
  for (const auto& [line, specular] : {std::pair("", 0.0F), {"Ns 200", 1.0F}, {"Pr 0.3", 1.0F}, {"Ks 0.25", 0.5F}}) {
    folder.write("a.mtl", std::string("newmtl A\nKd 1 0 0\n") + line);
    EXPECT_FLOAT_EQ(Imported(file).mesh.materials[0].specular, specular) << line;
  }
}

TEST(Formats, WhatIsNoSurfaceIsRefusedByName) {
  EXPECT_THAT(refusal("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n"), HasSubstr("a.obj: a point cloud"));
  EXPECT_THAT(refusal("a.ply", square_ply("face 0", "")), HasSubstr("a.ply: a point cloud"));
  EXPECT_THAT(refusal("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n"), HasSubstr("no face has an area"));
  EXPECT_THAT(refusal("a.blend", "BLENDER"), HasSubstr("not a mesh format"));
  for (const std::string name : {"a.obj", "a.ply", "a.stl", "a.gltf", "a.glb", "a.fbx", "a.dae"}) {
    EXPECT_THAT(refusal(name, ""), HasSubstr(name + ": the file is empty"));
    const std::string message = refusal(name, "<html>\n<h1>404 Not Found</h1>\n</html>\n");
    EXPECT_THAT(message, testing::AllOf(HasSubstr(name + ": "), testing::Not(HasSubstr("\n"))));
    EXPECT_THAT(refusal(name, "version https://git-lfs.github.com/spec/v1\noid sha256:0\n"), HasSubstr("Git LFS"));
  }
}

TEST(Formats, DamageIsRefusedWithItsPlace) {
  EXPECT_THAT(refusal("a.obj", square_obj + "f 1 2 9\n"), HasSubstr("a.obj:10: a face uses vertex 9"));
  EXPECT_THAT(refusal("a.obj", square_obj + "v 1 2"), HasSubstr("a.obj:10: a vertex needs three numbers"));
  EXPECT_THAT(refusal("a.obj", square_obj + "f 1 2"), HasSubstr("cut short"));
  EXPECT_THAT(refusal("a.ply", square_ply("face 1", "3 0 1 7\n")), HasSubstr("a face uses vertex 7"));
  EXPECT_THAT(refusal("a.ply", square_ply("face 4000000000", "3 0 1 2\n")), HasSubstr("cut short"));
  const std::string glb = instanced_glb(floor(1), "[{}]"_json);
  EXPECT_THAT(refusal("a.glb", glb.substr(0, glb.size() - 20)), HasSubstr("a.glb: can't be read"));
}

TEST(Formats, InstancesPastTheLimitAreRefusedBeforeTheyAreMade) {
  const nlohmann::json nodes(2000, nlohmann::json::object());
  EXPECT_THAT(refusal("a.glb", instanced_glb(sphere({0, 0, 0}, 1, 256), nodes)), HasSubstr("the limit is 100000000"));
}

}  // namespace
}  // namespace patina::test
