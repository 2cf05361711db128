// An asset in asset/ names files in private/ and textures/.
#include <gmock/gmock.h>

#include "patina/picture/image_files.h"
#include "patina/scene/prepared.h"
#include "support/imported.h"

namespace patina::test {
namespace {

using testing::HasSubstr;
using testing::Not;

const std::string secret = "the password is swordfish";

struct Project : Scratch {
  Project() { write("private/notes.txt", secret); }

  std::filesystem::path obj(const std::string& texture, const std::string& library = "a.mtl") const {
    write(std::filesystem::path("asset") / library, "newmtl m\nmap_Kd " + texture + "\n");
    return write("asset/a.obj", "mtllib " + library + "\nusemtl m\n" + to_obj(floor(1)));
  }

  /// `edit` changes the document.
  std::filesystem::path gltf(const std::function<void(Json&)>& edit) const {
    const std::string glb = instanced_glb(floor(1), R"([{"name": "Panel"}])"_json);
    Json document = Scene(glb).document;
    write("asset/a.bin", glb.substr(glb.find(std::string("BIN\0", 4)) + 4));
    document["buffers"][0]["uri"] = "a.bin";
    edit(document);
    return write("asset/a.gltf", document.dump());
  }

  std::filesystem::path gltf_with_buffer(const std::string& uri) const {
    return gltf([&](Json& document) {
      document["buffers"].push_back({{"uri", uri}, {"byteLength", secret.size()}});
      document["extensions"]["ACME_data"]["bufferView"] = document["bufferViews"].size();
      document["bufferViews"].push_back({{"buffer", 1}, {"byteLength", secret.size()}});
      document["extensionsUsed"] = {"ACME_data"};
    });
  }
};

std::string refusal_of(const std::filesystem::path& file) {
  return error_of([&] { return Imported(file); });
}

TEST(OutsideFiles, ThatAreNoImagesAreRefusedHoweverTheyAreNamed) {
  const Project project;
  project.must(
      "mkdir asset asset2; ln -s ../private asset/linked; ln -s ../private/notes.txt asset/notes.png\n"
      "cp private/notes.txt asset2/; cp private/notes.txt private/n.1001.png");
  for (const std::string& name : std::vector<std::string>{"../private/notes.txt", "..\\PRIVATE\\notes.txt",
                                                          "%2e%2e/private/notes.txt", project / "private/notes.txt",
                                                          "linked/notes.txt", "notes.png", "../asset2/notes.txt"}) {
    EXPECT_THAT(refusal_of(project.obj(name)), HasSubstr("--allow-folder")) << name;
    EXPECT_THAT(refusal_of(project.gltf_with_buffer(name)), HasSubstr("--allow-folder")) << name;
  }
  EXPECT_THAT(refusal_of(project.obj("../private/n.<UDIM>.png")), HasSubstr("--allow-folder"));
  EXPECT_THAT(refusal_of(project.obj("a.png", "../private/a.mtl")), HasSubstr("--allow-folder"));
}

TEST(OutsideFiles, AreReadFromAFolderThatIsAllowed) {
  const Project project;
  ImportOptions options;
  options.allowed_folders = {project / "private/"};
  EXPECT_THAT(encode_mesh(Imported(project.gltf_with_buffer("../private/notes.txt"), options).mesh), HasSubstr(secret));
}

TEST(OutsideFiles, AnImageThatNoMaterialUsesIsNotRead) {
  const Project project;
  project.write("private/me.png", encode_png(Image(2, 2, 3)));
  const Imported imported(project.gltf([](Json& document) {
    document["images"] = {{{"uri", "../private/me.png"}}, {{"uri", "../private/notes.txt"}}};
    document["textures"] = {{{"source", 0}}};
  }));
  EXPECT_EQ(imported.inputs.size(), 2);
  EXPECT_THAT(encode_mesh(imported.mesh), Not(HasSubstr("PNG")));
}

TEST(OutsideFiles, ATextureGivesItsPixelsAndNothingElse) {
  const Project project;
  project.must(fmt::format(
      "mkdir textures; cd textures; oiiotool --pattern noise 24x24 3 --caption '{0}' --attrib Comment '{0}' "
      "-o a.exr -d uint8 -o a.png -o a.jpg -o a.tif --attrib jpeg:progressive 1 -o b.jpg\n"
      "for each in *; do grep -q '{0}' $each; cat ../private/notes.txt >>$each; done",
      secret));
  for (const std::string name : {"a.png", "a.jpg", "b.jpg", "a.tif", "a.exr"}) {
    const Imported imported(project.obj("../textures/" + name));
    EXPECT_THAT(imported.said, HasSubstr("textures/" + name + " from outside"));
    EXPECT_THAT(encode_mesh(imported.mesh), Not(HasSubstr(secret))) << name;
    const SourceTexture& texture = imported.mesh.textures.at(0);
    EXPECT_EQ(decode_image(texture.bytes, texture.name).values,
              decode_image(project.read("textures/" + name), name).values)
        << name;
  }
}

}  // namespace
}  // namespace patina::test
