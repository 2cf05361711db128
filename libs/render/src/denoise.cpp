#include "denoise.h"

#ifdef PATINA_DENOISER
#include <OpenImageDenoise/oidn.hpp>

#include "patina/core/parallel.h"
#endif

namespace patina {

#ifdef PATINA_DENOISER

void require_denoiser() {}

void denoise(Image& colour, const Passes& guides) {
  oidn::DeviceRef device = oidn::newDevice(oidn::DeviceType::CPU);
  device.set("numThreads", thread_count());
  device.set("setAffinity", false);
  device.commit();
  oidn::FilterRef filter = device.newFilter("RT");
  const auto attach = [&](const char* name, const Image& image) {
    filter.setImage(name, const_cast<float*>(image.values.data()), oidn::Format::Float3, image.width, image.height, 0,
                    sizeof(float) * image.channels);
  };
  attach("color", colour);
  attach("albedo", guides.albedo);
  attach("normal", guides.normal);
  attach("output", colour);
  filter.set("hdr", true);
  // Left to itself it chooses a scale for each picture, which makes a sequence flicker.
  filter.set("inputScale", 1.0F);
  filter.commit();
  filter.execute();
  const char* message = nullptr;
  if (device.getError(message) != oidn::Error::None) fail("Open Image Denoise failed: {}", message);
}

#else

void require_denoiser() {
  fail(
      "--denoise needs Open Image Denoise, which this build lacks: build with the conda-forge packages of "
      "environment.yml, or install it from openimagedenoise.org and run CMake again");
}

void denoise(Image& /*colour*/, const Passes& /*guides*/) {
  require_denoiser();
}

#endif

}  // namespace patina
