#include <OpenImageIO/texture.h>

#include <atomic>
#include <map>
#include <mutex>
#include <thread>

#include "oiio.h"
#include "patina/core/error.h"
#include "reader_module.h"

namespace patina {
namespace {

class OiioTextureCache final : public TextureCache {
 public:
  OiioTextureCache() {
    // With "autotile", each step back in a PNG would decode it from the top again.
    system_->attribute("options",
                       "automip=1,autotile=0,gray_to_rgb=1,unassociatedalpha=1,deduplicate=0,max_open_files=256");
    system_->attribute("max_memory_MB", megabytes_);
  }
  ~OiioTextureCache() override {
    for (Perthread* reader : readers_) system_->destroy_thread_info(reader);
    OIIO::TextureSystem::destroy(system_, /*teardown_imagecache=*/true);
  }

  File open(const std::string& name) override {
    const OIIO::ImageSpec hints = reading_hints();
    const auto input = OIIO::ImageInput::open(name, &hints);
    if (!input) fail_to_read(name, OIIO::geterror());
    const OIIO::ImageSpec spec = input->spec();
    if (spec.deep || spec.depth > 1 || std::max(spec.full_width, spec.full_height) > max_image_size) {
      fail_to_read(name, fmt::format("it is not a flat image of at most {} pixels a side", max_image_size));
    }
    File file{name, {}, spec.tile_width > 0 && input->spec_dimensions(0, 1).width > 0, handle_of(name)};
    file.format.width = spec.full_width;
    file.format.height = spec.full_height;
    file.format.channels = std::min(spec.nchannels, 4);
    note_format(*input, file.format);
    if (!file.is_tiled) make_room_for(static_cast<float>(spec.image_bytes()) / (1 << 20));
    return file;
  }

  V4f sample(const File& file, const V2f& uv, float width) override {
    OIIO::TextureOpt options;
    options.swrap = options.twrap = OIIO::TextureOpt::WrapClamp;
    options.mipmode = OIIO::TextureOpt::MipModeTrilinear;
    options.interpmode = OIIO::TextureOpt::InterpBilinear;
    options.fill = 1;
    V4f value;
    if (!system_->texture(static_cast<OIIO::TextureSystem::TextureHandle*>(file.handle), reader_for(file), options,
                          uv.x, 1 - uv.y, width, 0, 0, width, 4, &value.x)) {
      fail_to_read(file.name, system_->geterror());
    }
    if (!std::isfinite(value.x + value.y + value.z + value.w))
      fail_to_read(file.name, "a pixel is infinite or not a number");
    return value;
  }

  void release() override { system_->invalidate_all(true); }

 private:
  using Perthread = OIIO::TextureSystem::Perthread;

  /// OpenImageIO 2.4 finds a thread's own record by the cache's address, so a new cache may get the files of one that
  /// is gone. Hence this has a record of its own. It reads the header too, before threads share the file.
  void* handle_of(const std::string& name) {
    const std::lock_guard lock(mutex_);
    Perthread* opener = readers_.front();
    OIIO::TextureSystem::TextureHandle* handle = system_->get_texture_handle(OIIO::ustring(name), opener);
    system_->imagespec(handle, opener);
    return handle;
  }

  /// OpenImageIO remembers a thread's last two blocks of pixels, and is much slower to find any other. A material reads
  /// several images in turn, so here each thread poses as one for each of the last few.
  Perthread* reader_for(const File& file) {
    constexpr std::size_t most_files = 8;
    struct Recent {
      std::uint64_t cache = 0;
      std::size_t next = 0;
      std::array<std::pair<void*, Perthread*>, most_files> readers{};
    };
    thread_local Recent recent;
    if (recent.cache != number_) {
      const std::lock_guard lock(mutex_);
      const auto [own, is_new] = firsts_.try_emplace(std::this_thread::get_id(), readers_.size());
      recent = {number_};
      for (std::size_t i = 0; i < most_files; ++i) {
        if (is_new) readers_.push_back(system_->create_thread_info());
        recent.readers[i].second = readers_[own->second + i];
      }
    }
    for (const auto& [handle, reader] : recent.readers) {
      if (handle == file.handle) return reader;
    }
    auto& [handle, reader] = recent.readers[recent.next++ % most_files];
    handle = file.handle;
    return reader;
  }

  [[noreturn]] static void fail_to_read(const std::string& name, const std::string& cause) {
    fail("{}: can't read the image: {}", name, short_cause(cause));
  }

  /// An image that is decoded whole must not be dropped while it is in use: so six maps on each of four tiles, with
  /// their smaller sizes, should fit.
  void make_room_for(float image_megabytes) {
    const std::lock_guard lock(mutex_);
    megabytes_ = std::clamp(32 * image_megabytes, megabytes_, 4096.0F);
    system_->attribute("max_memory_MB", megabytes_);
  }

  decltype(OIIO::TextureSystem::create()) system_ = OIIO::TextureSystem::create(false);
  static inline std::atomic<std::uint64_t> caches_made = 0;
  std::uint64_t number_ = ++caches_made;
  std::mutex mutex_;
  std::vector<Perthread*> readers_{system_->create_thread_info()};
  std::map<std::thread::id, std::size_t> firsts_;  ///< of each thread's readers
  float megabytes_ = 512;
};

}  // namespace

TextureCache* patina_new_texture_cache() {
  set_up_oiio();
  return new OiioTextureCache;
}

}  // namespace patina
