#pragma once

namespace patina {

/// Reading the first image starts with this, which keeps one core for 0.3 s. Call it early, beside other work.
void load_image_reader();

}  // namespace patina
