#include "patina/volume/volume_file.h"

#include <gmock/gmock.h>

#include "patina/core/parallel.h"
#include "support/scratch.h"

namespace patina {
namespace {

using testing::HasSubstr;

/// Points on a square of 1 m, with a ramp and a constant on them.
class VolumeFile : public testing::Test {
 protected:
  VolumeFile() {
    for (int row = 0; row <= 100; ++row) {
      for (int column = 0; column <= 100; ++column) {
        x.push_back(0.01F * static_cast<float>(column));
        z.push_back(0.01F * static_cast<float>(row));
      }
    }
    y.resize(x.size(), 0.25F);
    seven.resize(x.size(), 7);
    source_to_model.translate(V3d(-2e6, 0, 0));
    source_to_model.scale(V3d(0.01));
  }

  std::string encode() const {
    const std::vector<PointValues> grids{{"ramp", x}, {"density", seven}};
    return encode_volume({x, y, z}, grids, 0.02, source_to_model, {{"note", "kept"}});
  }
  std::vector<float> sample(std::string_view bytes, const std::string& grid, const Imath::M44d& transform) const {
    Journal journal;
    return sample_volume(scratch.write("a.vdb", bytes), grid, {x, y, z}, transform, journal);
  }
  std::string error_from(std::string_view bytes, const std::string& grid = "") const {
    return test::error_of([&] { sample(bytes, grid, source_to_model); });
  }

  test::Scratch scratch;
  std::vector<float> x, y, z, seven;
  Imath::M44d source_to_model;
};

TEST_F(VolumeFile, GivesTheValuesBackAtThePoints) {
  EXPECT_THAT(sample(encode(), "ramp", source_to_model), testing::Pointwise(testing::FloatNear(0.011F), x));
  EXPECT_THAT(sample(encode(), "", source_to_model), testing::Each(testing::FloatNear(7, 1e-3F)));
}

TEST_F(VolumeFile, IsInTheSourcesSpace) {
  EXPECT_THAT(sample(encode(), "", Imath::M44d()), testing::Each(0));
}

TEST_F(VolumeFile, HasTheSameBytesEachTimeWithItsNotes) {
  EXPECT_TRUE(encode() == encode());
  EXPECT_NE(encode().find("kept"), std::string::npos);
}

TEST_F(VolumeFile, NamesWhatIsWrong) {
  const std::string bytes = encode();
  EXPECT_THAT(error_from(bytes, "rump"), HasSubstr("did you mean 'ramp'"));
  EXPECT_THAT(error_from(std::string(100, 'x')), HasSubstr("a.vdb: can't be read as an OpenVDB volume"));
  EXPECT_THAT(error_from(bytes.substr(0, bytes.size() / 2)), HasSubstr("a.vdb: the volume ends too soon"));
}

TEST_F(VolumeFile, ACancelledJobStopsEncoding) {
  Journal job;
  const CancellationScope scope(&job);
  job.cancel();
  EXPECT_THROW(encode(), Cancelled);
}

}  // namespace
}  // namespace patina
